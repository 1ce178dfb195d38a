// SPDX-License-Identifier: MIT

// Cost by what a programmer can change.

import { costs } from "../data/profile.js";
import { sum } from "./statistics.js";

/** @typedef {"program" | "pass" | "group" | "draw"} Subject What rows are summed by. */

/**
 * @typedef {object} Total
 * @property {number} id An index into the profile's programs, passes, groups or draws.
 * @property {number} count
 * @property {number} total
 * @property {number} worstCost
 * @property {number} worstFrame
 */

/**
 * @param {Subject} subject
 * @param {number[]} costRows
 * @returns {Total[]} The costliest first.
 */
export function totalsBy(subject, costRows) {
  const [idOf, costOf, frameOf] = [`${subject}_id`, "cost", "frame"].map((name) => costs.column(name));
  /** @type {Map<number, Total>} */
  const totals = new Map();
  const frameCosts = new Map();
  for (const row of costRows) {
    const id = idOf(row);
    if (id === null) continue;
    const cost = costOf(row) ?? 0;
    let total = totals.get(id);
    if (!total) totals.set(id, (total = { id, count: 0, total: 0, worstCost: -1, worstFrame: 0 }));
    total.count++;
    total.total += cost;
    const place = `${id} ${frameOf(row)}`;
    frameCosts.set(place, (frameCosts.get(place) ?? 0) + cost);
    if (frameCosts.get(place) > total.worstCost) {
      total.worstCost = frameCosts.get(place);
      total.worstFrame = frameOf(row);
    }
  }
  return [...totals.values()].sort((a, b) => b.total - a.total || a.id - b.id);
}

/** @param {number[]} costRows */
export const totalCost = (costRows) => sum(costRows.map(costs.column("cost")));

/**
 * @param {number[]} costRows
 * @returns {Map<number, number>} By the frame's number.
 */
export function costByFrame(costRows) {
  const [costOf, frameOf] = [costs.column("cost"), costs.column("frame")];
  const sums = new Map();
  for (const row of costRows) sums.set(frameOf(row), (sums.get(frameOf(row)) ?? 0) + costOf(row));
  return sums;
}

/**
 * Counts the whole profile's flags again, among these rows.
 * @param {import("../data/types").Flag[]} flags
 * @param {import("../data/column_table.js").ColumnTable} table
 * @param {number[]} tableRows
 */
export function flagsAmong(flags, table, tableRows) {
  const statusOf = table.column("status");
  return flags
    .map((flag) => ({ ...flag, rows: tableRows.filter((row) => statusOf(row) === flag.status).length }))
    .filter((flag) => flag.rows);
}
