// SPDX-License-Identifier: MIT

// The verdict on a range of frames. The command wrote a few sums for each frame, and the rules as
// data (model/rules.h), so this only adds up and looks the result up.

import { profile, sums } from "../data/profile.js";
import { rowsInRange } from "./range.js";
import { sum } from "./statistics.js";

/** @typedef {import("../data/types").Sums} Sums */

/**
 * @param {import("./range.js").Range} range
 * @returns {Sums} Without those that are 0 in every frame.
 */
export function sumsOver(range) {
  const sumRows = rowsInRange(sums, range);
  return Object.fromEntries(sums.names().map((name) => [name, sum(sumRows.map(sums.column(name)))]));
}

/**
 * @param {Sums} totals
 * @param {string} group Such as "cause_ns".
 * @returns {Sums} By the rest of their names.
 */
export const partsOf = (totals, group) => Object.fromEntries(Object.entries(totals)
  .filter(([name]) => name.startsWith(`${group}.`)).map(([name, value]) => [name.slice(group.length + 1), value]));

/**
 * @param {string[]} names
 * @param {Sums} totals
 * @returns {string | undefined} The first of the largest, if that is above 0.
 */
export const largest = (names, totals) =>
  names.filter((name) => totals[name] > 0).sort((a, b) => totals[b] - totals[a])[0];

/**
 * @param {import("../data/types").Rules} rules
 * @param {Sums} totals
 */
export function judge({ parts, findings, notes }, totals) {
  const weigh = (/** @type {Sums} */ weights) =>
    sum(Object.entries(weights).map(([name, weight]) => weight * (totals[name] ?? 0)));
  const part = largest(parts, totals);
  const [finding] = findings.filter((each) => (each.largest ?? part) === part
    && each.conditions.every(({ weights, least }) => weigh(weights) >= least));

  return {
    ...finding,
    notes: notes.flatMap(({ before, after, decimals, least, dividend, divisor, caution }) => {
      const value = weigh(dividend) / (Object.keys(divisor).length ? weigh(divisor) : 1);
      if (after === null) return { text: before, caution };
      const text = before + value.toFixed(decimals) + after;
      return Number.isFinite(value) && value >= least ? { text, caution } : [];
    }),
  };
}

/** In the order that settles ties. */
export const CAUSES = Object.keys(profile.advice.causes);
