// SPDX-License-Identifier: MIT

// OpenCL's totals over the commands of a range of frames.

import { commands } from "../data/profile.js";
import { coveredTime, judgeOpenCl, onDevice, shareOutTime } from "./opencl_time.js";
import { ALL_FRAMES, rowsInRange } from "./range.js";
import { sum } from "./statistics.js";
import { flagsAmong } from "./totals.js";

/** @typedef {import("../data/types").OpenCl} OpenCl */

/**
 * @param {number[]} commandRows
 * @param {string} metric
 */
const sumOf = (commandRows, metric) => sum(commandRows.map(commands.column(`values.${metric}`)));

/**
 * @param {number[]} commandRows
 * @param {string} metric
 */
function having(commandRows, metric) {
  const valueOf = commands.column(`values.${metric}`);
  return commandRows.filter((row) => valueOf(row) !== null);
}

/**
 * @template Key
 * @param {number[]} commandRows
 * @param {(row: number) => Key} keyOf
 * @returns {(key: Key) => number[]}
 */
function grouped(commandRows, keyOf) {
  const groups = new Map();
  for (const row of commandRows) {
    const key = keyOf(row);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return (key) => groups.get(key) ?? [];
}

/** @param {number} row */
export const kernelOf = (row) => (commands.column("kind")(row) === "kernel" ? commands.column("label")(row) : null);

/**
 * @param {OpenCl} opencl
 * @param {number[]} commandRows
 */
function kernelTotals(opencl, commandRows) {
  const launchesOf = grouped(commandRows, kernelOf);
  const allTime = sumOf(commandRows, "gpu_time");
  return opencl.kernels.map((kernel) => {
    const launches = launchesOf(kernel.name);
    const timed = having(launches, "gpu_time");
    const time = timed.length ? sumOf(timed, "gpu_time") : NaN;
    return {
      ...kernel,
      count: launches.length,
      total_ns: time,
      mean_ns: time / timed.length,
      max_ns: timed.map(commands.column("values.gpu_time")).reduce((a, b) => Math.max(a, b), -Infinity),
      share: time / allTime,
      queue_ns: timed.length ? sumOf(timed, "queue_time") : NaN,
      host_ns: sumOf(launches, "cpu_time"),
    };
  }).filter((kernel) => kernel.count);
}

/**
 * @param {OpenCl} opencl
 * @param {number[]} commandRows
 */
function transferTotals(opencl, commandRows) {
  const transfersOf = grouped(commandRows, (row) => commands.column("direction")(row) ?? commands.column("kind")(row));
  return opencl.transfers.map(({ direction }) => {
    const transfers = transfersOf(direction);
    const rated = having(having(transfers, "bytes"), "gpu_time");
    return {
      direction,
      count: transfers.length,
      bytes: sumOf(transfers, "bytes"),
      total_ns: sumOf(transfers, "gpu_time"),
      bytes_per_second: Math.round((1e9 * sumOf(rated, "bytes")) / sumOf(rated, "gpu_time")),
    };
  }).filter((transfer) => transfer.count);
}

/**
 * @param {OpenCl} opencl
 * @param {number[]} commandRows
 * @param {number} span
 */
function deviceTotals(opencl, commandRows, span) {
  const commandsOf = grouped(commandRows, (row) => opencl.queues[commands.column("queue")(row)].device);
  return opencl.devices.map((device) => {
    const own = commandsOf(device.device);
    const busy = coveredTime(own.flatMap(onDevice));
    return { ...device, commands: own.length, busy_ns: busy, busy_share: busy / span };
  });
}

/**
 * What the profile's "opencl" member would be for those frames alone.
 * @param {OpenCl} opencl
 * @param {import("./range.js").Range} range
 * @returns {OpenCl}
 */
export function openClInRange(opencl, range) {
  if (range === ALL_FRAMES) return opencl;
  const commandRows = rowsInRange(commands, range);
  const flagged = flagsAmong(opencl.flagged, commands, commandRows);
  const totals = {
    ...shareOutTime(opencl, commandRows, range),
    commands: commandRows.length,
    timed_commands: commandRows.length - sum(flagged.map((flag) => flag.rows)),
    waits: having(commandRows, "wait_time").length,
    wait_ns: sumOf(commandRows, "wait_time"),
  };
  const bottleneck = judgeOpenCl(totals);
  return {
    ...opencl,
    ...totals,
    verdict: { bottleneck, reason: opencl.advice[bottleneck] },
    flagged,
    kernels: kernelTotals(opencl, commandRows),
    transfers: transferTotals(opencl, commandRows),
    devices: deviceTotals(opencl, commandRows, totals.span_ns),
  };
}
