// SPDX-License-Identifier: MIT

// The page's sections on compute queues: what limits their speed, the sums for each device, kernel
// and transfer, and the single commands.

import { commandName, kernelName } from "../data/names.js";
import { commands, profile } from "../data/profile.js";
import { counted, flagText, scaled } from "../format.js";
import { causeBar } from "../widgets/causes.js";
import { addCard, element, facts, hint, link, list, missingBadge, quantity, shareBar } from "../widgets/elements.js";
import { frameLink } from "../widgets/links.js";
import { addTable, columnsWithValues } from "../widgets/table.js";

/** @typedef {import("../data/types").Queued} Queued */

/** @param {number | null} id */
export const kernelLink = (id) => id !== null && link({ view: "kernel", id }, kernelName(id));

/** @param {string | number[] | null} size A launch's size in each dimension, as an array or already as text. */
export const workSize = (size) => (Array.isArray(size) ? size.join("x") : size ?? "");

/** @param {{total_ns: number, missing_rows: number, count: number}} total */
const totalCell = ({ total_ns: time, missing_rows: missing, count }) =>
  element("span", {}, missingBadge(missing, count, "commands"), quantity(time, "ns"));

/**
 * @param {HTMLElement} parent
 * @param {Queued} queued
 */
export function addQueueVerdict(parent, queued) {
  const advised = profile.rules.advised_kernels.flatMap((rank) => profile.queued?.kernels[rank] ?? []);
  const hostCulprit = profile.queued?.verdict.culprit?.text;
  addCard(parent, "queue-verdict", `${profile.apis.queues}'s verdict`).append(element("div", {},
    facts([
      ["Held back by", element("span", { id: "queue-bottleneck" }, queued.verdict.bottleneck)],
      ["Over", quantity(queued.span_ns, "ns")],
    ]),
    element("p", { id: "queue-reason" }, queued.verdict.reason),
    ...(queued.verdict.notes ?? []).map(({ text }) => element("p", { className: "caution" }, text)),
    hostCulprit && element("p", { id: "host-culprit" },
      element("b", {}, queued === profile.queued ? "On the host: " : "On the host, over the whole run: "), hostCulprit),
    causeBar(queued.time_ns),
    hint(`${counted(queued.commands, "command")}, and ${counted(queued.waits, "wait")} `
      + `of ${scaled(queued.wait_ns, "ns")} in all.`),
    list([
      ...advised.map(({ id, advice }) =>
        element("span", {}, kernelLink(id), queued !== profile.queued && ", over the whole run", `: ${advice}`)),
      ...queued.flagged.map(flagText),
    ], "caution")));
}

/**
 * @param {HTMLElement} parent
 * @param {Queued["devices"]} devices
 */
export function addDevices(parent, devices) {
  addTable(addCard(parent, "devices", `${profile.apis.queues} devices`), devices, [
    { name: "device", kind: "text", value: (device) => device.name },
    { name: "busy", kind: "amount", value: (device) => device.busy_ns, cell: (device) => shareBar(device.busy_share) },
    {
      name: "time",
      kind: "amount",
      unit: "ns",
      meaning: "Commands that overlap count once",
      value: (device) => device.busy_ns,
    },
    { name: "commands", kind: "amount", value: (device) => device.commands },
  ], { sort: "-busy" });
}

/**
 * @param {HTMLElement} parent
 * @param {Queued["kernels"]} kernels
 */
export function addKernels(parent, kernels) {
  if (!kernels.length) return;
  addTable(addCard(parent, "kernels", "Kernels"), kernels, [
    { name: "kernel", kind: "text", value: (kernel) => kernelName(kernel.id), cell: (kernel) => kernelLink(kernel.id) },
    { name: "share", kind: "amount", value: (kernel) => kernel.total_ns, cell: (kernel) => shareBar(kernel.share) },
    { name: "total", kind: "amount", value: (kernel) => kernel.total_ns, cell: totalCell },
    { name: "count", kind: "amount", value: (kernel) => kernel.count },
    { name: "mean", kind: "amount", unit: "ns", value: (kernel) => kernel.mean_ns },
    { name: "max", kind: "amount", unit: "ns", value: (kernel) => kernel.max_ns },
    { name: "in the queue", kind: "amount", unit: "ns", value: (kernel) => kernel.queue_ns },
    { name: "on the host", kind: "amount", unit: "ns", value: (kernel) => kernel.host_ns },
    { name: "global size", kind: "text", value: (kernel) => workSize(kernel.global_size) },
    { name: "work group", kind: "text", value: (kernel) => workSize(kernel.local_size) || "automatic" },
  ], { sort: "-share", pageLength: 10, search: kernels.length > 10 });
}

/**
 * @param {HTMLElement} parent
 * @param {Queued["transfers"]} transfers
 */
export function addTransfers(parent, transfers) {
  if (!transfers.length) return;
  addTable(addCard(parent, "transfers", "Transfers"), transfers, [
    { name: "direction", kind: "text", value: (transfer) => transfer.direction },
    { name: "total", kind: "amount", value: (transfer) => transfer.total_ns, cell: totalCell },
    { name: "count", kind: "amount", value: (transfer) => transfer.count },
    { name: "bytes", kind: "amount", unit: "bytes", value: (transfer) => transfer.bytes },
    {
      name: "rate",
      kind: "amount",
      unit: "bytes/s",
      meaning: "A map has no rate, because it need not copy anything",
      value: (transfer) => transfer.bytes_per_second,
    },
  ], { sort: "-total" });
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} commandRows
 */
export function addCommandTable(parent, commandRows) {
  const frameOf = commands.column("frame");
  /** @type {[string, import("../widgets/table.js").TableColumn<number>][]} */
  const columns = [
    ["call", {
      name: "name",
      kind: "text",
      value: commandName,
      cell: (row) => link({ view: "command", id: row }, commandName(row)),
    }],
    ["frame", { name: "frame", kind: "index", value: frameOf, cell: (row) => frameLink(frameOf(row)) }],
    ["start_ns", { name: "enqueued", kind: "amount", unit: "ns", value: commands.column("start_ns") }],
    ["queue", { name: "queue", kind: "index", value: commands.column("queue") }],
  ];
  for (const { name, unit, description: meaning } of profile.queued?.metrics ?? []) {
    columns.push([`values.${name}`, { name, kind: "amount", unit, meaning, value: commands.column(`values.${name}`) }]);
  }
  for (const name of ["global_size", "local_size", "direction", "call", "status"]) {
    columns.push([name, { name, kind: "text", value: commands.column(name) }]);
  }
  addTable(addCard(parent, "commands", `Each ${profile.apis.queues} command`), commandRows,
    columnsWithValues(commands, columns), { sort: "-gpu_time", search: true });
}
