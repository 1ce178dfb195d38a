// SPDX-License-Identifier: MIT

// The verdict on a range of frames. The command has judged each frame already, so
// this only sums. docs/profiling.md has the rules, and the page's tests compare
// the result with that of `crocus-perf report --frames`.

import { frames, profile } from "../data/profile.js";
import { sum } from "./statistics.js";

/** In the order that settles ties. */
export const CAUSES = ["gpu", "compile", "upload", "readback", "draw calls", "program", "idle", "unknown"];
const STAGES = ["vertex", "fragment", "sampler", "memory", "compute"];

/** @typedef {Record<string, number>} Times In ns, by cause or by stage. */

/**
 * @param {string} member A member of frames that holds times by name.
 * @param {string[]} names
 * @param {number[]} frameRows
 * @returns {Times}
 */
export function sumTimes(member, names, frameRows) {
  return Object.fromEntries(names.map((name) => [name, sum(frameRows.map(frames.column(`${member}.${name}`)))]));
}

/**
 * @param {string[]} names
 * @param {Times} times
 */
const longest = (names, times) => names.reduce((a, b) => (times[b] > times[a] ? b : a));

/**
 * Each frame gives all its time to its cause.
 * @param {number[]} frameRows
 */
function commonCause(frameRows) {
  const causeOf = frames.column("cause");
  const votes = Object.fromEntries(CAUSES.map((cause) =>
    [cause, sum(Object.values(sumTimes("cause_ns", CAUSES, frameRows.filter((row) => causeOf(row) === cause))))]));
  const cause = longest(CAUSES, votes);
  return votes[cause] > 0 ? cause : "unknown";
}

/** @param {Times} times By stage. */
function judgeGpu(times) {
  const half = sum(Object.values(times)) / 2;
  const stage = longest(STAGES, times);
  if (times[stage] > half) return { stage, reason: profile.advice.bottlenecks[stage] };
  const isInPixels = times.pixel + times.fragment + times.sampler > half;
  return { stage: "unknown", reason: profile.advice.bottlenecks[isInPixels ? "pixel" : "unknown"] };
}

/**
 * Frame 0 holds the program's start-up, so it is judged only when it is alone.
 * @param {number[]} frameRows
 */
function judgedFrames(frameRows) {
  const later = frameRows.filter((row) => frames.column("frame")(row) > 0);
  return later.length ? later : frameRows;
}

/** @param {number[]} frameRows */
export function judge(frameRows) {
  const judged = judgedFrames(frameRows);
  const cause = commonCause(judged);
  const stageTimes = sumTimes("bottleneck_ns", [...STAGES, "pixel", "unknown"], judged);
  const measuringTime = sum(judged.map(frames.column("measuring_ns")));
  const gpu = judgeGpu(stageTimes);
  const isUpToGpu = cause === "gpu" || cause === "unknown" || profile.replay_passes > 0;
  const otherwise = cause === "idle" ? "none" : "CPU";
  const hitches = judged.filter(frames.column("hitch"));
  return {
    skipsStartUp: judged.length < frameRows.length,
    cause,
    causeTimes: sumTimes("cause_ns", CAUSES, judged),
    stageTimes,
    measuringShare: measuringTime / (measuringTime + sum(Object.values(stageTimes))),
    bottleneck: isUpToGpu ? gpu.stage : otherwise,
    reason: isUpToGpu ? gpu.reason : profile.advice.causes[cause],
    hitches: hitches.length,
    hitchCause: hitches.length ? commonCause(hitches) : null,
  };
}
