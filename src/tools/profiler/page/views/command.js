// SPDX-License-Identifier: MIT

// The view of one command of a compute queue, such as a kernel launch, with all its measured
// values.

import { kernelLink, workSize } from "../cards/queues.js";
import { commandName } from "../data/names.js";
import { commands, profile } from "../data/profile.js";
import { addCard, addTitle, facts, hint, quantity } from "../widgets/elements.js";
import { frameLink, timelineLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @type {import("../main.js").View} */
export function showCommand(parent, _, id) {
  const row = Number(id);
  if (!profile.queued || !Number.isInteger(row) || row < 0 || row >= commands.length) return false;
  const read = (/** @type {string} */ member) => commands.column(member)(row);

  const start = read("start_ns");
  const end = Math.max(start + read("values.cpu_time"), read("device_start_ns") + read("values.gpu_time"));
  addTitle(parent, `Command ${row}`, commandName(row), timelineLink(start, end - start));
  const flag = profile.queued.flagged.find(({ status }) => status === read("status"));
  addCard(parent, "command", "Belongs to").append(facts([
    ["Call", read("call")],
    ["Kernel", kernelLink(read("kernel_id"))],
    ["Direction", read("direction")],
    ["Frame", frameLink(read("frame"))],
    ["Queue", String(read("queue"))],
    ["Thread", read("thread")?.toString()],
    ["Global size", workSize(read("global_size"))],
    ["Work group", workSize(read("local_size"))],
    ["Status", read("status")],
  ]), flag ? hint(flag.explanation) : "");

  const value = (/** @type {{name: string}} */ { name }) => read(`values.${name}`);
  addTable(addCard(parent, "values", "Its values"), profile.queued.metrics.filter((each) => value(each) !== null), [
    { name: "name", kind: "text", value: (metric) => metric.name },
    { name: "value", kind: "amount", value, cell: (metric) => quantity(value(metric), metric.unit) },
    { name: "meaning", kind: "prose", value: (metric) => metric.description },
  ]);
  return true;
}
