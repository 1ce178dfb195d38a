// SPDX-License-Identifier: MIT

// Adds up the commands of the compute queues, by kernel, transfer and device, over a range of
// frames.

import { commands, profile } from "../data/profile.js";
import { ALL_FRAMES, rowsInRange } from "./range.js";
import { sum } from "./statistics.js";
import { flagsAmong } from "./totals.js";
import { judge, partsOf, sumsOver } from "./verdict.js";

/** @typedef {import("../data/types").Queued} Queued */

/**
 * These fields can differ between the launches of one compute kernel. Where the page shows the
 * kernel as a whole, it takes their values from the longest launch.
 */
const OF_LONGEST = [
  "program", "global_size", "local_size", "values.local_memory", "values.private_memory", "values.max_work_group",
  "values.preferred_multiple",
];

/** @param {number[]} own The indexes of one kernel's launches in the table `commands`. */
function longestLaunch(own) {
  const timeOf = commands.column("values.gpu_time");
  const longest = own.reduce((a, b) => ((timeOf(b) ?? -1) > (timeOf(a) ?? -1) ? b : a));
  return Object.fromEntries(OF_LONGEST.map((member) =>
    [member.replace("values.", ""), commands.column(member)(longest)]));
}

/** @param {number[]} own The indexes in `commands` of the commands to add up. */
function totalOf(own) {
  const valuesOf = (/** @type {string} */ name) => own.map(commands.column(`values.${name}`));
  const [times, sizes, rates] = ["gpu_time", "bytes", "bytes_per_second"].map(valuesOf);
  const timed = times.filter((time) => time !== null);
  const rated = (/** @type {number[]} */ values) => sum(values.filter((_, at) => rates[at] !== null));
  const total = timed.length ? sum(timed) : NaN;
  return {
    count: own.length,
    missing_rows: own.length - timed.length,
    total_ns: total,
    mean_ns: total / timed.length,
    max_ns: timed.reduce((a, b) => Math.max(a, b), -Infinity),
    queue_ns: timed.length ? sum(valuesOf("queue_time")) : NaN,
    host_ns: sum(valuesOf("cpu_time")),
    bytes: sum(sizes),
    bytes_per_second: Math.round((1e9 * rated(sizes)) / rated(times)),
  };
}

/**
 * `queued` holds the whole run's sums for the compute queues, and the verdict on what limits them.
 * Returns a copy in which these are computed again for only the frames in the range.
 * @param {Queued} queued
 * @param {import("./range.js").Range} range
 * @returns {Queued}
 */
export function queuedInRange(queued, range) {
  if (range === ALL_FRAMES || !profile.rules.queues) return queued;
  const commandRows = rowsInRange(commands, range);
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  for (const row of commandRows) {
    const read = (/** @type {string} */ member) => commands.column(member)(row);
    const own = read("kind") === "kernel" ? `kernel ${read("kernel_id")}` : read("direction") ?? read("kind");
    for (const key of [own, `device ${queued.queues[read("queue")].device}`]) {
      if (!groups.get(key)?.push(row)) groups.set(key, [row]);
    }
  }

  const totals = sumsOver(range);
  const times = partsOf(totals, "time_ns");
  const span = sum(Object.values(times));
  const allTime = totalOf(commandRows).total_ns;
  return {
    ...queued,
    commands: commandRows.length,
    waits: totals.waits ?? 0,
    wait_ns: totals.wait_ns ?? 0,
    span_ns: span,
    time_ns: times,
    verdict: judge(profile.rules.queues, totals),
    flagged: flagsAmong(queued.flagged, commands, commandRows),
    kernels: queued.kernels.flatMap((kernel) => {
      const own = groups.get(`kernel ${kernel.id}`);
      const total = own && totalOf(own);
      return total ? { ...kernel, ...total, ...longestLaunch(own), share: total.total_ns / allTime } : [];
    }),
    transfers: queued.transfers.map(({ direction }) => ({ direction, ...totalOf(groups.get(direction) ?? []) }))
      .filter(({ count }) => count),
    devices: queued.devices.map((device) => {
      const busy = totals[`busy_ns.${device.device}`] ?? 0;
      const count = groups.get(`device ${device.device}`)?.length ?? 0;
      return { ...device, commands: count, busy_ns: busy, busy_share: busy / span };
    }),
  };
}
