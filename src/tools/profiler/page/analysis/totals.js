// SPDX-License-Identifier: MIT

// Adds up the measured costs by shader program, render pass, debug group or draw.

import { costs } from "../data/profile.js";
import { sum } from "./statistics.js";

/**
 * @typedef {"program" | "pass" | "group" | "draw"} Subject The kind of thing by which measured
 *   costs are grouped and added up: a shader program, render pass, debug group or draw.
 */

/**
 * @typedef {object} Total
 * @property {number} id An index into the profile's programs, passes, groups or draws.
 * @property {number} count The number of measured draws or passes in the total.
 * @property {number} missing How many of those draws or passes have no measured cost.
 * @property {number | null} total
 * @property {number | null} mean The mean per frame, over the frames in which no cost is missing.
 * @property {number | null} worstFrame
 * @property {Map<number, {cost: number | null, missing: number}>} byFrame
 */

/**
 * @param {number} id
 * @param {number} count
 * @param {Total["byFrame"]} byFrame
 * @returns {Total}
 */
function totalOver(id, count, byFrame) {
  const known = [...byFrame].filter(([, { cost }]) => cost !== null);
  const total = known.length ? sum(known.map(([, { cost }]) => cost)) : null;
  const [worstFrame] = known.length ? known.reduce((a, b) => (Number(b[1].cost) > Number(a[1].cost) ? b : a)) : [null];
  const missing = sum([...byFrame.values()].map((part) => part.missing));
  const complete = known.filter(([, part]) => !part.missing).map(([, { cost }]) => cost);
  const mean = complete.length ? sum(complete) / complete.length : null;
  return { id, count, missing, total, mean, worstFrame, byFrame };
}

/**
 * @param {Subject} subject
 * @param {number[]} costRows
 * @returns {Total[]} The costliest first.
 */
export function totalsBy(subject, costRows) {
  const [idOf, costOf, frameOf] = [`${subject}_id`, "cost", "frame"].map((name) => costs.column(name));
  /** @type {Map<number, {count: number, byFrame: Total["byFrame"]}>} */
  const groups = new Map();
  for (const row of costRows) {
    const [id, cost, frame] = [idOf(row), costOf(row), frameOf(row)];
    if (id === null) continue;
    let group = groups.get(id);
    if (!group) groups.set(id, (group = { count: 0, byFrame: new Map() }));
    let part = group.byFrame.get(frame);
    if (!part) group.byFrame.set(frame, (part = { cost: null, missing: 0 }));
    group.count++;
    if (cost === null) part.missing++;
    else part.cost += cost;
  }
  return [...groups].map(([id, { count, byFrame }]) => totalOver(id, count, byFrame))
    .sort((a, b) => (b.total ?? -1) - (a.total ?? -1) || a.id - b.id);
}

/** @param {number[]} costRows */
export const totalCost = (costRows) => sum(costRows.map(costs.column("cost")));

/**
 * Each measurement in `table` has a status, such as "no result". `flags` lists the statuses that
 * mark a measurement as faulty or doubtful. Returns the flags that occur among the measurements
 * with the indexes `tableRows`, each with `rows` set to how often it occurs.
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
