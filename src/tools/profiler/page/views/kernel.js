// SPDX-License-Identifier: MIT

// One kernel: its totals, its program and its launches.

import { kernelOf, queuedInRange } from "../analysis/queue_totals.js";
import { rowsInRange } from "../analysis/range.js";
import { addCommandTable, addKernels } from "../cards/queues.js";
import { commands, profile } from "../data/profile.js";
import { addCard, addTitle, element, facts, hint, quantity, sourceCode } from "../widgets/elements.js";

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Build} program
 */
function addProgram(parent, program) {
  addCard(parent, "sources", `Program ${program.program}`).append(
    facts([["Built in", quantity(program.build_time_ns, "ns")], ["By", program.call], ["Options", program.options]]),
    program.source ? sourceCode(program.source) : hint("It was built from a binary."));
}

/** @type {import("../main.js").View} */
export function showKernel(parent, range, name) {
  const queued = profile.queued;
  const kernel = queued?.kernels.find((other) => other.name === name);
  if (!queued || !kernel) return false;

  addTitle(parent, "Kernel", name);
  addKernels(parent, queuedInRange(queued, range).kernels.filter((other) => other.name === name));
  addCard(parent, "kernel", "On the device").append(element("div", {},
    facts([
      ["Local memory", quantity(kernel.local_memory, "bytes")],
      ["Private memory", quantity(kernel.private_memory, "bytes")],
      ["Largest work group", quantity(kernel.max_work_group)],
      ["Preferred multiple", quantity(kernel.preferred_multiple)],
    ]),
    kernel.advice && element("p", { className: "caution" }, kernel.advice)));
  const program = queued.programs.find((other) => other.program === kernel.program);
  if (program) addProgram(parent, program);
  addCommandTable(parent, rowsInRange(commands, range).filter((row) => kernelOf(row) === name));
  return true;
}
