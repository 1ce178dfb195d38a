// SPDX-License-Identifier: MIT

// The view of one compute kernel: its summed times, its program's source and its launches.

import { queuedInRange } from "../analysis/queue_totals.js";
import { ALL_FRAMES, rowsInRange } from "../analysis/range.js";
import { addCommandTable, addKernels } from "../cards/queues.js";
import { noSourceHint } from "../cards/shaders.js";
import { kernelName } from "../data/names.js";
import { commands, findKernel, profile } from "../data/profile.js";
import { addCard, addSourceCode, addTitle, element, facts, hint, quantity } from "../widgets/elements.js";

/**
 * Finds a function's definition in C-like source. If a macro defines it, finds its first mention.
 * @param {string} source
 * @param {string} name
 */
function findDefinition(source, name) {
  const code = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)|"(\\.|[^"\\\n])*"/g, (text) => " ".repeat(text.length));
  const word = `\\b${name.replace(/\W/g, ".")}\\b`;
  const match = new RegExp(`${word}\\s*\\([^;{}]*\\{`).exec(code) ?? new RegExp(word).exec(code);
  return match && { start: match.index, end: match.index + name.length };
}

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Build} build
 * @param {string} name The kernel's name.
 */
function addProgram(parent, build, name) {
  const { program, build_time_ns: time, call, options } = build;
  const source = profile.queued?.programs[build.same_source_as ?? program].source;
  const card = addCard(parent, "sources", `Program ${program}`);
  card.append(facts([["Built in", quantity(time, "ns")], ["By", call], ["Options", options]]));
  if (!source) {
    card.append(noSourceHint());
    return;
  }
  const definition = findDefinition(source, name);
  if (!definition) card.append(hint("This text does not name the kernel: a macro or an included file makes it."));
  addSourceCode(card, source, definition);
}

/** @type {import("../main.js").View} */
export function showKernel(parent, range, idText) {
  const queued = profile.queued;
  const whole = findKernel(Number(idText));
  if (!queued || !whole) return false;

  addTitle(parent, "Kernel", kernelName(whole.id));
  const kernel = queuedInRange(queued, range).kernels.find(({ id }) => id === whole.id);
  if (kernel) {
    addKernels(parent, [kernel]);
    addCard(parent, "kernel", "Its longest launch").append(element("div", {},
      facts([
        ["Local memory", quantity(kernel.local_memory, "bytes")],
        ["Private memory", quantity(kernel.private_memory, "bytes")],
        ["Largest work group", quantity(kernel.max_work_group)],
        ["Preferred multiple", quantity(kernel.preferred_multiple)],
      ]),
      kernel.advice
        && element("p", { className: "caution" }, range !== ALL_FRAMES && "Over the whole run: ", kernel.advice)));
  }
  const program = queued.programs.find((other) => other.program === (kernel ?? whole).program);
  if (program) addProgram(parent, program, whole.name);
  const idOf = commands.column("kernel_id");
  addCommandTable(parent, rowsInRange(commands, range).filter((row) => idOf(row) === whole.id));
  return true;
}
