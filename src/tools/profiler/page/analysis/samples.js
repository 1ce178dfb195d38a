// SPDX-License-Identifier: MIT

// Adds up the stack samples of a period, by function or into a tree of calls.

import { frames } from "../data/profile.js";
import { RUNNING, functions, placeOf, samples, sampling, stacks, threadName } from "../data/stacks.js";
import { ALL_FRAMES, rowsInRange } from "./range.js";
import { firstWhere } from "./track.js";

/** @typedef {import("../data/stacks.js").Thread} Thread */
/** @typedef {{from: number, to: number}} Period */

const [startOf, timeOf, stateOf, stackOf] = ["start_ns", "time_ns", "state", "stack"]
  .map((name) => samples.column(name));
const [functionOf, callerOf, ownerOf, chargedOf, isUnnamed] =
  ["function", "caller", "owner", "charged_to", "unnamed"].map((name) => stacks.column(name));

/**
 * @param {number} row An index into the table `frames`.
 * @returns {Period}
 */
export function periodOfFrame(row) {
  const [from, time, cpuTime] = ["start_ns", "frame_time_ns", "values.cpu_time"]
    .map((name) => frames.column(name)(row));
  return { from, to: from + (time ?? cpuTime ?? Infinity) };
}

/**
 * @param {import("./range.js").Range} range
 * @returns {Period}
 */
export function periodOf(range) {
  if (range === ALL_FRAMES) return { from: -Infinity, to: Infinity };
  return rowsInRange(frames, range).map(periodOfFrame).reduce(
    (all, { from, to }) => ({ from: Math.min(all.from, from), to: Math.max(all.to, to) }),
    { from: Infinity, to: -Infinity });
}

/**
 * Calls `visit` for each of the thread's stack samples that overlaps the period. It gets the
 * sample's index, and the start and length of the part that lies within the period.
 * @param {Thread} thread
 * @param {Period} period
 * @param {(row: number, start: number, time: number) => void} visit
 */
export function forEachSample({ first, end }, { from, to }, visit) {
  const skipped = firstWhere(end - first, (at) => startOf(first + at) + timeOf(first + at) > from);
  for (let row = first + skipped; row < end && startOf(row) < to; row++) {
    const start = Math.max(startOf(row), from);
    visit(row, start, Math.min(startOf(row) + timeOf(row), to) - start);
  }
}

/**
 * Returns `totals`, the CPU time of each of the program's functions in the period, costliest first,
 * and `whole`, the time that counts as 100%. `whole` also includes the time spent in code without a
 * function name, but only for threads that ran at least one of the listed functions.
 * @param {Period} period
 */
export function functionTotals(period) {
  /** @type {Map<number, {row: number, time: number, count: number, threads: Set<string>}>} */
  const totals = new Map();
  const countOf = samples.column("count");
  let whole = 0;
  for (const thread of sampling.threads) {
    let [named, unnamed] = [0, 0];
    forEachSample(thread, period, (sample, _, time) => {
      if (stateOf(sample) !== RUNNING) return;
      const stack = stackOf(sample);
      if (stack === null || isUnnamed(stack)) unnamed += time;
      const row = stack === null ? null : chargedOf(stack);
      if (row === null) return;
      named += time;
      const total = totals.get(row) ?? { row, time: 0, count: 0, threads: new Set() };
      total.time += time;
      total.count += countOf(sample);
      total.threads.add(thread.name);
      totals.set(row, total);
    });
    if (named) whole += named + unnamed;
  }
  return { totals: [...totals.values()].sort((a, b) => b.time - a.time), whole };
}

/** A node of the call tree, which a flame graph shows as one box. */
export class Call {
  /**
   * @param {Call | null} caller
   * @param {string} name
   * @param {string} kind The name of the box's colour in report.css.
   * @param {string} place
   */
  constructor(caller, name, kind, place = "") {
    this.caller = caller;
    this.name = name;
    this.kind = kind;
    this.place = place;
    this.callees = /** @type {Map<string | number, Call>} */ (new Map());
    /**
     * `time` is the time in the shown period. `usualTime` is the mean time in the earlier frames
     * with which an unusually slow frame is compared. Both are in ns, and include the callees.
     */
    this.time = 0;
    this.usualTime = 0;
  }

  /**
   * @param {string | number} key
   * @param {() => Call} make
   */
  callee(key, make) {
    const callee = this.callees.get(key) ?? make();
    this.callees.set(key, callee);
    return callee;
  }
}

/**
 * @param {Call} root
 * @param {number | null} stack
 */
function callOfStack(root, stack) {
  if (stack === null) return root.callee("no stack", () => new Call(root, "[no stack]", "unknown"));
  const path = [];
  for (let at = stack; at !== null; at = callerOf(at)) path.push(at);
  return path.reduceRight((caller, at) => caller.callee(functionOf(at), () =>
    new Call(caller, functions.column("name")(functionOf(at)), `${ownerOf(at)}-code`, placeOf(functionOf(at)))), root);
}

/**
 * @param {Call} root
 * @param {Thread} thread
 * @param {boolean} hasAllStates
 * @param {Period[]} periods The thread's mean time over these periods is added to the tree under `root`.
 * @param {"time" | "usualTime"} member
 */
function addThread(root, thread, hasAllStates, periods, member) {
  const stateCount = sampling.states.length;
  /** @type {Map<number, number>} The time for each combination of a call stack and a thread state. */
  const times = new Map();
  for (const period of periods) {
    forEachSample(thread, period, (row, _, time) => {
      const key = ((stackOf(row) ?? -1) + 1) * stateCount + stateOf(row);
      if (hasAllStates || stateOf(row) === RUNNING) times.set(key, (times.get(key) ?? 0) + time / periods.length);
    });
  }
  for (const [key, time] of times) {
    const [stack, state] = [Math.floor(key / stateCount) - 1, sampling.states[key % stateCount]];
    const top = root.callee(thread.first, () => new Call(root, threadName(thread), "thread"));
    const inner = callOfStack(top, stack < 0 ? null : stack);
    const last = key % stateCount === RUNNING ? inner : inner.callee(state, () => new Call(inner, `[${state}]`, state));
    for (let /** @type {Call | null} */ call = last; call; call = call.caller) call[member] += time;
  }
}

/**
 * @param {Thread[]} threads
 * @param {(thread: Thread) => boolean} hasAllStates Whether the tree includes the time in which
 *   this thread was waiting, as well as the time in which it ran.
 * @param {Period} period
 * @param {Period[]} usualPeriods
 */
export function callTree(threads, hasAllStates, period, usualPeriods) {
  const root = new Call(null, "all", "thread");
  for (const thread of threads) {
    addThread(root, thread, hasAllStates(thread), [period], "time");
    addThread(root, thread, hasAllStates(thread), usualPeriods, "usualTime");
  }
  return root;
}

/**
 * Returns the indexes of the earlier frames with which an unusually slow frame is compared: the
 * latest normal frames of the same window.
 * @param {number} row An index into the table `frames`.
 */
export function usualFramesBefore(row) {
  const [isHitch, windowOf, numberOf] = ["hitch", "window", "frame"].map((name) => frames.column(name));
  const usual = [];
  for (let at = row - 1; at >= 0 && usual.length < sampling.usual_frames; at--) {
    if (!isHitch(at) && numberOf(at) > 0 && windowOf(at) === windowOf(row)) usual.push(at);
  }
  return usual;
}

/**
 * Returns the name of the program's innermost function in a stack sample. If the stack has none of
 * the program's functions, it returns the innermost function of all.
 * @param {number} row An index into the table `samples`.
 * @returns {string | null}
 */
export function functionOfSample(row) {
  let at = stackOf(row);
  while (at !== null && ownerOf(at) !== "program") at = callerOf(at);
  const stack = at ?? stackOf(row);
  return stack === null ? null : functions.column("name")(functionOf(stack));
}
