// SPDX-License-Identifier: MIT

// Finds the verdict, which says what limits the speed of a range of frames. crocus-perf has written
// a few sums for each frame into the page, and its rules as data (model/rules.h). This file only
// adds the sums up and applies the rules.

import { profile, sums } from "../data/profile.js";
import { rowsInRange } from "./range.js";
import { sum } from "./statistics.js";

/** @typedef {import("../data/types").Sums} Sums */

/**
 * @param {import("./range.js").Range} range
 * @returns {Sums} The times and counts of the frames in the range, added up, with a key for each
 *   quantity, such as "cause_ns.gpu". A quantity that is 0 in every frame of the profile has no
 *   key.
 */
export function sumsOver(range) {
  const sumRows = rowsInRange(sums, range);
  return Object.fromEntries(sums.names().map((name) => [name, sum(sumRows.map(sums.column(name)))]));
}

/**
 * @param {Sums} totals
 * @param {string} group Such as "cause_ns".
 * @returns {Sums} The entries of `totals` that are named "GROUP.NAME", each under NAME alone.
 */
export const partsOf = (totals, group) => Object.fromEntries(Object.entries(totals)
  .filter(([name]) => name.startsWith(`${group}.`)).map(([name, value]) => [name.slice(group.length + 1), value]));

/**
 * @param {string[]} names
 * @param {Sums} totals
 * @returns {string | undefined} The one of `names` that has the largest value in `totals`, or
 *   undefined if none is above 0. A tie goes to the earlier name.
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

/**
 * The names of the activities that a frame's time can be blamed on, such as "gpu" or "compile". Of
 * two with equal time, the earlier one in this list is reported.
 */
export const CAUSES = Object.keys(profile.advice.causes);
