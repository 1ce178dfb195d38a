// SPDX-License-Identifier: MIT

// Where OpenCL's time went in a range of frames, and the verdict on it.
// docs/opencl.md has the rules.

import { commands } from "../data/profile.js";

/** @typedef {import("../data/types").OpenCl} OpenCl */
/** @typedef {[start: number, end: number]} Interval */

/** Each moment goes to the first of these that is going on, or else to the host. */
const ACTIVITIES = /** @type {const} */ (["kernels", "transfers", "building", "overhead"]);

const LATE_COMPILE_NS = 5e6;
const MIN_WORKING_KERNEL_NS = 10e3;
const COMMANDS_PER_WAIT = 3;
const MIN_WAITS = 8;
const MIN_OVERLAP_SHARE = 0.2;

/**
 * @param {number | null} start
 * @param {number | null} duration
 * @returns {Interval[]} None if either is missing.
 */
const interval = (start, duration) => (start === null || duration === null ? [] : [[start, start + duration]]);

/** @param {number} row */
export const onDevice = (row) =>
  interval(commands.column("device_start_ns")(row), commands.column("values.gpu_time")(row));

/**
 * What overlaps counts once.
 * @param {Interval[]} intervals
 */
export function coveredTime(intervals) {
  let covered = 0;
  let until = -Infinity;
  for (const [start, end] of [...intervals].sort((a, b) => a[0] - b[0])) {
    covered += Math.max(0, end - Math.max(until, start));
    until = Math.max(until, end);
  }
  return covered;
}

/**
 * @param {Interval[]} intervals
 * @returns {Interval}
 */
const extent = (intervals) => intervals.reduce(
  ([first, last], [start, end]) => [Math.min(first, start), Math.max(last, end)], [Infinity, -Infinity]);

/** @param {number[]} commandRows */
function intervalsByActivity(commandRows) {
  /** @type {Record<typeof ACTIVITIES[number], Interval[]>} */
  const intervals = { kernels: [], transfers: [], building: [], overhead: [] };
  const launched = new Set();
  for (const row of commandRows) {
    const read = (/** @type {string} */ member) => commands.column(member)(row);
    const isKernel = read("kind") === "kernel";
    const kernelActivity = read("values.gpu_time") < MIN_WORKING_KERNEL_NS ? "overhead" : "kernels";
    intervals[isKernel ? kernelActivity : "transfers"].push(...onDevice(row));
    intervals.overhead.push(
      ...interval(read("start_ns"), read("values.cpu_time") + read("values.profiler_time")),
      ...interval(read("wait_start_ns"), read("values.wait_time")));
    if (read("status") !== "exact") continue;

    // Some runtimes finish compiling a kernel when it first runs with a size of work group.
    const shape = `${read("label")} ${read("program")} ${read("local_size")}`;
    const delay = read("values.submit_time");
    const isCompiling = isKernel && !launched.has(shape) && delay > LATE_COMPILE_NS;
    intervals[isCompiling ? "building" : "overhead"].push(...interval(read("device_start_ns") - delay, delay));
    launched.add(shape);
  }
  return intervals;
}

/**
 * @param {OpenCl} opencl
 * @param {number[]} commandRows
 * @param {import("./range.js").Range} range
 * @returns {Pick<OpenCl, "span_ns" | "time_ns">}
 */
export function shareOutTime(opencl, commandRows, range) {
  const intervals = intervalsByActivity(commandRows);
  const [first, last] = extent(Object.values(intervals).flat());
  const builds = opencl.programs.flatMap((program) => interval(program.start_ns, program.build_time_ns))
    .filter(([start]) => (range.first === 0 || start >= first) && (range.last === Infinity || start <= last));
  intervals.building = intervals.building.concat(builds);

  const [begin, end] = extent([[first, last], ...builds]);
  const span = Math.max(end - begin, 0);
  const upTo = ACTIVITIES.map((_, at) => coveredTime(ACTIVITIES.slice(0, at + 1).flatMap((name) => intervals[name])));
  const times = [...upTo, span].map((covered, at) => covered - (upTo[at - 1] ?? 0));
  return { span_ns: span, time_ns: Object.fromEntries([...ACTIVITIES, "host"].map((name, at) => [name, times[at]])) };
}

/** @param {Pick<OpenCl, "span_ns" | "time_ns" | "commands" | "timed_commands" | "waits">} totals */
export function judgeOpenCl({ span_ns: span, time_ns: times, commands: count, timed_commands: timed, waits }) {
  if (!timed) return "unknown";
  const longest = Object.keys(times).reduce((a, b) => (times[b] > times[a] ? b : a));
  const waitsOften = waits >= MIN_WAITS && waits * COMMANDS_PER_WAIT >= count;
  const running = span - times.building;
  const couldOverlap = running - times.host >= MIN_OVERLAP_SHARE * running;
  if (waitsOften && (longest === "overhead" || (longest === "host" && couldOverlap))) return "host waits";
  return longest === "overhead" ? "launch overhead" : longest;
}
