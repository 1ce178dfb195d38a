// SPDX-License-Identifier: MIT

// Parses, formats and applies a range of frame numbers. Its text form, such as "30-59", is the same
// as for the option --frames of crocus-perf.

/** @typedef {{first: number, last: number}} Range */

/** @type {Range} */
export const ALL_FRAMES = { first: 0, last: Infinity };

/**
 * @param {string} text "30-59", "30-", "30", or nothing for all frames.
 * @returns {Range | null} Null if the text is not a valid range.
 */
export function parseRange(text) {
  if (!text.trim()) return ALL_FRAMES;
  const match = /^\s*(\d+)\s*(?:([-–])\s*(\d*)\s*)?$/.exec(text);
  if (!match) return null;
  const first = Number(match[1]);
  const last = match[2] ? Number(match[3] || Infinity) : first;
  return first <= last ? { first, last } : null;
}

/** @param {Range} range */
export function rangeText(range) {
  if (range === ALL_FRAMES) return "";
  if (range.first === range.last) return String(range.first);
  return `${range.first}-${range.last === Infinity ? "" : range.last}`;
}

/**
 * @param {import("../data/column_table.js").ColumnTable} table
 * @param {Range} range
 */
export function rowsInRange(table, range) {
  if (range === ALL_FRAMES) return table.where(() => true);
  const frameOf = table.column("frame");
  return table.where((row) => {
    const frame = frameOf(row);
    return frame !== null && frame >= range.first && frame <= range.last;
  });
}
