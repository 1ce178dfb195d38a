// SPDX-License-Identifier: MIT

// The Overview tab, which the report opens with. It shows which frames were slow and why, and which
// shaders, draws, kernels and functions cost most.

import { queuedInRange } from "../analysis/queue_totals.js";
import { rowsInRange } from "../analysis/range.js";
import { periodOf } from "../analysis/samples.js";
import { totalCost } from "../analysis/totals.js";
import { addCounterGraphs, addFrameTimes, addSlowestFrames } from "../cards/frames.js";
import { addFunctions } from "../cards/functions.js";
import { addDevices, addKernels, addQueueVerdict, addTransfers } from "../cards/queues.js";
import { addTotals } from "../cards/totals.js";
import { addFlags, addPercentiles, addVerdict } from "../cards/verdict.js";
import { costs, frames, profile } from "../data/profile.js";
import { addCard, addColumns, element } from "../widgets/elements.js";

/** @typedef {import("../analysis/range.js").Range} Range */

const LISTED_FUNCTIONS = 5;

/**
 * @param {HTMLElement} parent
 * @param {Range} range
 */
function addContexts(parent, range) {
  const frameRows = rowsInRange(frames, range);
  const costRows = rowsInRange(costs, range);
  addFrameTimes(parent, frameRows);
  const top = addColumns(parent);
  const left = top.appendChild(element("div", { className: "stack" }));
  const right = top.appendChild(element("div", { className: "stack wide" }));
  if (profile.summary.verdict) addVerdict(left, range);
  addSlowestFrames(right, frameRows);
  addPercentiles(right, frameRows);
  addFlags(parent, costRows);
  addFunctions(parent, periodOf(range), LISTED_FUNCTIONS);
  addTotals(parent, ["program", "draw", "pass", "group"], costRows, totalCost(costRows));
  addCounterGraphs(parent, frameRows);
}

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Queued} queued
 */
function addQueues(parent, queued) {
  const { devices, transfers, kernels } = queued;
  const top = addColumns(parent);
  addQueueVerdict(top, queued);
  const right = top.appendChild(element("div", { className: "stack wide" }));
  addDevices(right, devices);
  addTransfers(right, transfers);
  addKernels(parent, kernels);
}

/** @type {import("../main.js").View} */
export function showOverview(parent, range) {
  if (frames.length) addContexts(parent, range);
  if (profile.queued) addQueues(parent, queuedInRange(profile.queued, range));
  if (!frames.length) addFunctions(parent, periodOf(range), LISTED_FUNCTIONS);
  if (!parent.children.length) addCard(parent, "empty", "Nothing was measured");
  return true;
}
