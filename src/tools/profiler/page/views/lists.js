// SPDX-License-Identifier: MIT

// The views that list all frames, rows, commands, programs or counters.

import { rowsInRange } from "../analysis/range.js";
import { isAveraged, meanForFrame } from "../analysis/statistics.js";
import { totalCost, totalsBy } from "../analysis/totals.js";
import { addCounterTable } from "../cards/counters.js";
import { addFrameTable, addTimeline } from "../cards/frames.js";
import { addCommandTable } from "../cards/queues.js";
import { addRowTable } from "../cards/rows.js";
import { addCompiledShaders } from "../cards/shaders.js";
import { nameOf } from "../data/names.js";
import { commands, costUnit, costs, frames, profile, rows } from "../data/profile.js";
import { addCard, badge, element, hint, quantity, shareBar } from "../widgets/elements.js";
import { subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../main.js").View} View */

/** @type {View} */
export function showFrames(parent, range) {
  const frameRows = rowsInRange(frames, range);
  addTimeline(parent, frameRows);
  addFrameTable(parent, frameRows);
  return true;
}

/** @type {View} */
export function showRows(parent, range) {
  addRowTable(parent, rowsInRange(rows, range));
  return true;
}

/** @type {View} */
export function showCommands(parent, range) {
  addCommandTable(parent, rowsInRange(commands, range));
  return true;
}

/** @type {View} */
export function showPrograms(parent, range) {
  const costRows = rowsInRange(costs, range);
  const wholeCost = totalCost(costRows);
  const totals = new Map(totalsBy("program", costRows).map((total) => [total.id, total]));
  const costOf = (/** @type {number} */ id) => totals.get(id)?.total ?? null;
  addTable(addCard(parent, "programs", "Shader programs"), [...profile.programs.keys()], [
    { name: "program", kind: "text", value: (id) => nameOf("program", id), cell: (id) => subjectLink("program", id) },
    { name: "number", kind: "index", value: (id) => profile.programs[id].program },
    { name: "share", kind: "amount", value: costOf, cell: (id) => shareBar((costOf(id) ?? NaN) / wholeCost) },
    { name: profile.summary.ranked_by, kind: "amount", unit: costUnit, value: costOf },
    { name: "count", kind: "amount", value: (id) => totals.get(id)?.count ?? null },
    { name: "stages", kind: "text", value: (id) => profile.programs[id].sources.map(({ stage }) => stage).join(", ") },
  ], { sort: "-share", search: true });
  addCompiledShaders(parent, profile.shaders);
  return true;
}

/** @type {View} */
export function showCounters(parent, range) {
  const frameRows = rowsInRange(frames, range);
  const card = addCard(parent, "counters", "Counters",
    hint("A count is the mean for a frame. A ratio comes from its inputs, summed over the frames."));
  addCounterTable(card, [{
    name: "value",
    kind: "amount",
    value: (metric) => meanForFrame(metric, frameRows),
    cell: (metric) => element("span", {},
      isAveraged(metric) && badge("averaged", "The profile lacks this ratio's inputs, so this is a mean of ratios."),
      quantity(meanForFrame(metric, frameRows), metric.unit)),
  }]);
  return true;
}
