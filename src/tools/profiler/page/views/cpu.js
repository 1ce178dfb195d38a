// SPDX-License-Identifier: MIT

// The CPU tab, which shows the functions in which the program's threads spent their time during the
// chosen frames.

import { rowsInRange } from "../analysis/range.js";
import { periodOf } from "../analysis/samples.js";
import { addFrameTimes } from "../cards/frames.js";
import { addFlameGraph, addFunctions } from "../cards/functions.js";
import { frames } from "../data/profile.js";

const LISTED_FUNCTIONS = 25;

/** @type {import("../main.js").View} */
export function showCpu(parent, range) {
  if (frames.length) addFrameTimes(parent, rowsInRange(frames, range));
  addFlameGraph(parent, periodOf(range));
  addFunctions(parent, periodOf(range), LISTED_FUNCTIONS);
  return true;
}
