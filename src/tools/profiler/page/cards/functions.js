// SPDX-License-Identifier: MIT

// The program's functions, as a table and as a flame graph.

import { change, record, setting } from "../address.js";
import { callTree, functionTotals } from "../analysis/samples.js";
import { commands, frames } from "../data/profile.js";
import { functions, placeOf, sampling, threadName } from "../data/stacks.js";
import { counted } from "../format.js";
import { causeChip } from "../widgets/causes.js";
import { addCard, element, hint, link, shareBar } from "../widgets/elements.js";
import { FlameGraph } from "../widgets/flame_graph.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../analysis/samples.js").Period} Period */

/** @type {Set<number> | undefined} */
let leadingThreads;

/**
 * Whether the thread swaps buffers or enqueues commands. By default the flame graph shows waiting
 * time only for such threads, because other threads mostly wait for lack of work.
 * @param {import("../data/stacks.js").Thread} thread
 */
function isLeading({ id }) {
  leadingThreads ??= new Set(
    [frames, commands].flatMap((table) => table.where(() => true).map(table.column("thread"))));
  return leadingThreads.has(id);
}

/**
 * @param {HTMLElement} parent
 * @param {Period} period
 * @param {number} pageLength
 */
export function addFunctions(parent, period, pageLength) {
  const { totals, whole } = functionTotals(period);
  if (!totals.length) return;
  const nameOf = (/** @type {{row: number}} */ { row }) => functions.column("name")(row);
  const card = addCard(parent, "functions", "Costliest functions",
    hint("by CPU time, with the library calls that they make"));
  addTable(card, totals, [
    {
      name: "function",
      kind: "prose",
      value: nameOf,
      cell: (total) => link({ view: "cpu", "flame.search": nameOf(total) }, nameOf(total)),
    },
    { name: "share", kind: "amount", value: ({ time }) => time, cell: ({ time }) => shareBar(time / whole) },
    { name: "time", kind: "amount", unit: "ns", value: ({ time }) => time },
    { name: "samples", kind: "amount", value: ({ count }) => count },
    { name: "threads", kind: "text", value: ({ threads }) => [...threads].join(", ") },
    { name: "where", kind: "text", value: ({ row }) => placeOf(row) },
  ], { sort: "-share", search: true, pageLength });
}

/** @param {import("../data/stacks.js").Thread | undefined} chosen */
function threadChooser(chosen) {
  const select = element("select", { id: "flame-thread", ariaLabel: "Thread" },
    element("option", { value: "" }, "All threads"),
    ...sampling.threads.map((thread) =>
      element("option", { value: String(thread.id), selected: thread === chosen }, threadName(thread))));
  select.onchange = () => change({ "flame.thread": select.value || null });
  return select;
}

/** @param {number} usualCount */
function growthSwitch(usualCount) {
  const box = element("input", { id: "flame-growth", type: "checkbox", checked: setting("flame.show") !== "all" });
  box.onchange = () => change({ "flame.show": box.checked ? null : "all" });
  return element("label", {}, box, ` Difference from the ${counted(usualCount, "frame")} before`);
}

/**
 * @param {HTMLElement} parent
 * @param {Period} period
 * @param {Period[]} usualPeriods For an unusually slow frame, the normal frames to compare it with.
 */
export function addFlameGraph(parent, period, usualPeriods = []) {
  if (!sampling.threads.length) return;
  const chosen = sampling.threads.find(({ id }) => String(id) === setting("flame.thread"));
  const search = element("input", {
    id: "flame-search", type: "search", placeholder: "Search", ariaLabel: "Search functions",
    value: setting("flame.search") ?? "",
  });
  const card = addCard(parent, "flame", "Flame graph",
    usualPeriods.length > 0 && growthSwitch(usualPeriods.length), threadChooser(chosen), search);
  card.append(element("p", { className: "legend" },
    ...["program code", "library code", "driver code", "waiting", "io", "starved"].map(causeChip)));

  const showsGrowth = usualPeriods.length > 0 && setting("flame.show") !== "all";
  const root = callTree(chosen ? [chosen] : sampling.threads, (thread) => thread === chosen || isLeading(thread),
    period, usualPeriods);
  const graph = new FlameGraph(card, root, showsGrowth);
  graph.find(search.value);
  search.oninput = () => {
    record({ "flame.search": search.value || null }, "replaceState");
    graph.find(search.value);
  };
  card.append(hint(showsGrowth ? "A box is as wide as the time that the function took beyond its usual time. "
    : "A box is as wide as the time that the function took, with the functions below it that it called. ",
  !chosen && "Only the threads that give the GPU work show their waits. Choose a thread to see its waits."));
}
