// SPDX-License-Identifier: MIT

// The views that list all frames, draws or passes, commands, shader programs or counters.

import { rowsInRange } from "../analysis/range.js";
import { framesWithout, isAveraged, meanForFrame } from "../analysis/statistics.js";
import { totalCost, totalsBy } from "../analysis/totals.js";
import { addCounterTable } from "../cards/counters.js";
import { addFrameTable, addFrameTimes } from "../cards/frames.js";
import { addCommandTable } from "../cards/queues.js";
import { addRowTable } from "../cards/rows.js";
import { addCompiledShaders } from "../cards/shaders.js";
import { costOf, shareOf } from "../cards/totals.js";
import { nameOf } from "../data/names.js";
import { commands, costs, findMetric, frames, profile, rows } from "../data/profile.js";
import { doubtAbout } from "../widgets/counters.js";
import { addCard, badge, element, hint, missingBadge, quantity } from "../widgets/elements.js";
import { subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../main.js").View} View */

/** @type {View} */
export function showFrames(parent, range) {
  const frameRows = rowsInRange(frames, range);
  addFrameTimes(parent, frameRows);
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
  const value = (/** @type {number} */ id) => totals.get(id)?.total ?? null;
  const rankedBy = profile.summary.ranked_by;
  addTable(addCard(parent, "programs", "Shader programs"), [...profile.programs.keys()], [
    { name: "program", kind: "text", value: (id) => nameOf("program", id), cell: (id) => subjectLink("program", id) },
    { name: "number", kind: "index", value: (id) => profile.programs[id].program },
    { name: "share", kind: "amount", value, cell: (id) => shareOf(totals.get(id), wholeCost) },
    {
      name: rankedBy,
      kind: "amount",
      note: doubtAbout(findMetric(rankedBy)),
      value,
      cell: (id) => {
        const total = totals.get(id);
        return total ? costOf(total) : quantity(null);
      },
    },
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
      missingBadge(framesWithout(metric, frameRows), frameRows.length, "frames"),
      quantity(meanForFrame(metric, frameRows), metric.unit)),
  }]);
  return true;
}
