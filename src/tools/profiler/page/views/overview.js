// SPDX-License-Identifier: MIT

// The first view: what was slow, why, and where the cost lies.

import { openClInRange } from "../analysis/opencl_totals.js";
import { rowsInRange } from "../analysis/range.js";
import { totalCost } from "../analysis/totals.js";
import { addCounterGraphs, addSlowestFrames, addTimeline } from "../cards/frames.js";
import { addDevices, addKernels, addOpenClVerdict, addTransfers } from "../cards/opencl.js";
import { addTotals } from "../cards/totals.js";
import { addFlags, addPercentiles, addVerdict } from "../cards/verdict.js";
import { costs, frames, profile } from "../data/profile.js";
import { addCard, addColumns, element } from "../widgets/elements.js";

/** @typedef {import("../analysis/range.js").Range} Range */

/**
 * @param {HTMLElement} parent
 * @param {Range} range
 */
function addGl(parent, range) {
  const frameRows = rowsInRange(frames, range);
  const costRows = rowsInRange(costs, range);
  addTimeline(parent, frameRows);
  const top = addColumns(parent);
  const left = top.appendChild(element("div", { className: "stack" }));
  const right = top.appendChild(element("div", { className: "stack wide" }));
  addVerdict(left, frameRows);
  addSlowestFrames(right, frameRows);
  addPercentiles(right, frameRows);
  addFlags(parent, costRows);
  addTotals(parent, ["program", "draw", "pass", "group"], costRows, totalCost(costRows));
  addCounterGraphs(parent, frameRows);
}

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").OpenCl} opencl
 */
function addOpenCl(parent, opencl) {
  const { devices, transfers, kernels } = opencl;
  const top = addColumns(parent);
  addOpenClVerdict(top, opencl);
  const right = top.appendChild(element("div", { className: "stack wide" }));
  addDevices(right, devices);
  addTransfers(right, transfers);
  addKernels(parent, kernels);
}

/** @type {import("../main.js").View} */
export function showOverview(parent, range) {
  if (frames.length) addGl(parent, range);
  if (profile.opencl) addOpenCl(parent, openClInRange(profile.opencl, range));
  if (!parent.children.length) addCard(parent, "empty", "Nothing was measured");
  return true;
}
