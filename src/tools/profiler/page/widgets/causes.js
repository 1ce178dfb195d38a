// SPDX-License-Identifier: MIT

// Shows the causes of a frame's time, such as "gpu" or "compile". Each has the same colour in all
// graphs, legends and tables.

import { sum } from "../analysis/statistics.js";
import { CAUSES } from "../analysis/verdict.js";
import { frames } from "../data/profile.js";
import { scaled } from "../format.js";
import { element } from "./elements.js";

/**
 * The bar that divides time among causes, such as "gpu" or "compile", leaves out a cause whose
 * share is below this fraction, because it would be shown as 0.0%.
 */
const LEAST_SHARE = 0.0005;

/** @param {string} cause */
export const colorOf = (cause) => `--${cause.replace(" ", "-")}`;

/**
 * @param {string} cause
 * @param {string} className
 * @param {string} text
 */
function colored(cause, className, text) {
  const span = element("span", { className }, text);
  span.style.setProperty("--color", `var(${colorOf(cause)})`);
  return span;
}

/** @param {string} cause */
export const causeChip = (cause) => colored(cause, "chip", cause);

/**
 * @returns {import("./graph.js").Series[]} One data series of a stacked graph for each activity
 *   that time is blamed on, such as "gpu". In each frame, their values add up to a frame's time
 *   without the profiler's overhead.
 */
export const causeSeries = () =>
  CAUSES.map((name) => ({ name, color: colorOf(name), value: frames.column(`cause_ns.${name}`) }));

/**
 * Returns one bar that is split in proportion to each cause's time, with a legend below it.
 * @param {Record<string, number>} times
 */
export function causeBar(times) {
  const total = sum(Object.values(times));
  const parts = Object.entries(times).filter(([, time]) => time >= LEAST_SHARE * total)
    .sort((a, b) => b[1] - a[1]);
  const segments = parts.map(([cause, time]) => {
    const segment = colored(cause, "", "");
    segment.style.flexGrow = String(time / total);
    segment.title = `${cause}: ${scaled(time, "ns")}`;
    return segment;
  });
  const legend = parts.map(([cause, time]) =>
    colored(cause, "chip", `${cause} ${scaled((100 * time) / total, "percent")}`));
  return total > 0 && element("div", {},
    element("div", { className: "split" }, ...segments), element("p", { className: "legend" }, ...legend));
}
