// SPDX-License-Identifier: MIT

// Formats numbers, times and names as text for the page.

/** @type {Record<string, string[]>} */
const SCALES = {
  ns: [" ns", " µs", " ms", " s"],
  us: [" µs", " ms", " s"],
  bytes: [" B", " kB", " MB", " GB", " TB"],
  "bytes/s": [" B/s", " kB/s", " MB/s", " GB/s", " TB/s"],
  hz: [" Hz", " kHz", " MHz", " GHz"],
  percent: ["%"],
};
const COUNT_SCALE = ["", " k", " M", " G", " T"];

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en-US");

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export const counted = (count, one, many = `${one}s`) => `${whole(count)} ${count === 1 ? one : many}`;

/**
 * Rounds to three digits and adds the unit, as in "1.25 ms".
 * @param {number | null} value
 * @param {string} unit
 */
export function scaled(value, unit) {
  if (value === null || !Number.isFinite(value)) return "–";
  if (unit === "percent") return `${value.toFixed(1)}%`;
  if (value === 0) return "0";
  const suffixes = SCALES[unit] ?? COUNT_SCALE;
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step + 1 < suffixes.length; step++) value /= 1000;
  return Number(value.toPrecision(3)) + suffixes[step];
}

/**
 * Formats a value for display. An integer count keeps all its digits. A time, size, frequency,
 * percentage or fraction is rounded and gets its unit, as scaled() does it.
 * @param {number | null} value
 * @param {string} unit
 */
export function quantityText(value, unit) {
  return value !== null && Number.isInteger(value) && !(unit in SCALES) ? whole(value) : scaled(value, unit);
}

/**
 * Formats `time`, in ns since the start of the profile, with enough decimals to distinguish it from
 * a time that is `step` ns later.
 * @param {number} time
 * @param {number} step
 * @param {number} latest The latest time in view, which decides the unit.
 */
export function instant(time, step, latest) {
  const power = Math.min(Math.max(Math.floor(Math.log10(Math.abs(latest)) / 3), 0), 3);
  const decimals = Math.max(3 * power - Math.floor(Math.log10(Math.max(step, 1))), 0);
  return (time / 1000 ** power).toFixed(decimals) + SCALES.ns[power];
}

/** @param {import("./data/types").Flag} flag */
export const flagText = ({ rows, status, explanation }) => `${counted(rows, "row")}: ${status}. ${explanation}`;

/** @param {string} member The name of a member of the profile's JSON, such as "depth_test". */
export const inWords = (member) => member.replace(/_/g, " ");
