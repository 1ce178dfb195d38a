// SPDX-License-Identifier: MIT

// The view of one draw or render pass in one frame, with all its counters.

import { addCounterTable } from "../cards/counters.js";
import { addState } from "../cards/draw_state.js";
import { rowName } from "../data/names.js";
import { profile, rows } from "../data/profile.js";
import { addCard, addColumns, addTitle, facts, hint, quantity } from "../widgets/elements.js";
import { frameLink, subjectLink, timelineLink } from "../widgets/links.js";

/** @type {import("../main.js").View} */
export function showRow(parent, _, id) {
  const row = Number(id);
  if (!Number.isInteger(row) || row < 0 || row >= rows.length) return false;
  const read = (/** @type {string} */ member) => rows.column(member)(row);

  const place = profile.per === "draw" ? `Draw ${read("draw")}` : `Pass ${read("pass")}`;
  const time = Math.max(read("gpu_delay_ns") + read("values.gpu_time"), read("values.cpu_time") ?? read("cpu_ns"));
  addTitle(parent, `${place} of frame ${read("frame")}`, rowName(row), timelineLink(read("start_ns"), time));
  const flag = profile.summary.flagged.find(({ status }) => status === read("status"));
  const columns = addColumns(parent);
  addCard(columns, "row", "Belongs to").append(facts([
    ["Frame", frameLink(read("frame"))],
    ["Program", subjectLink("program", read("program_id"))],
    ["Pass", subjectLink("pass", read("pass_id"))],
    ["Debug group", subjectLink("group", read("group_id"))],
    ["In all frames", subjectLink("draw", read("draw_id"))],
    ["Call number", read("call_number")?.toString()],
    ["Bottleneck", read("bottleneck")],
    ["Compiling", read("compile_ns") > 0 && quantity(read("compile_ns"), "ns")],
    ["Thread", read("thread")?.toString()],
    ["Status", read("status")],
  ]), flag ? hint(flag.explanation) : "");
  addState(columns, read("state"));
  addCounterTable(addCard(parent, "counters", "Its counters"), [{
    name: "value",
    kind: "amount",
    value: ({ name }) => read(`values.${name}`),
    cell: ({ name, unit }) => quantity(read(`values.${name}`), unit),
  }]);
  return true;
}
