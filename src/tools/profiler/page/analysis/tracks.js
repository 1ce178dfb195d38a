// SPDX-License-Identifier: MIT

// Lays frames, draws and commands out on the tracks (horizontal bands) of the timeline: one for
// each window, thread, context and queue, one for the idle time of each device, and one for the
// states of each thread.

import { commandName, rowName } from "../data/names.js";
import { commands, frames, idle, profile, rows, wholes } from "../data/profile.js";
import { RUNNING, samples, sampling } from "../data/stacks.js";
import { ALL_FRAMES, rowsInRange } from "./range.js";
import { forEachSample, functionOfSample, periodOf } from "./samples.js";
import { Track } from "./track.js";
import { CAUSES } from "./verdict.js";

/** @typedef {import("./track.js").Kind} Kind */
/** @typedef {import("./range.js").Range} Range */

/**
 * A set of the timeline's bands, such as one for each thread. Each band is identified by a number,
 * such as the thread's id, and is created when of() is first called with that number.
 */
class Tracks {
  /** @param {(number: number | null) => Track} make */
  constructor(make) {
    this.make = make;
    this.made = /** @type {Map<number | null, Track>} */ (new Map());
  }

  /** @param {number | null} number */
  of(number) {
    let track = this.made.get(number);
    if (!track) this.made.set(number, (track = this.make(number)));
    return track;
  }

  inOrder() {
    return [...this.made].sort(([a], [b]) => (a ?? -1) - (b ?? -1)).map(([, track]) => track);
  }
}

/** @param {Range} range */
function frameTracks(range) {
  const [frameOf, causeOf, windowOf, startOf, timeOf, cpuTimeOf] =
    ["frame", "cause", "window", "start_ns", "frame_time_ns", "values.cpu_time"].map((name) => frames.column(name));
  const kinds = new Map(CAUSES.map((name) => [name, /** @type {Kind} */ ({
    name,
    title: (row) => `Frame ${frameOf(row)}: ${name}`,
    view: (row) => ({ view: "frame", id: frameOf(row) }),
  })]));
  const windows = new Tracks((window) => new Track("Frames", window === null ? "no swap" : `window ${window}`));
  for (const row of rowsInRange(frames, range)) {
    const kind = /** @type {Kind} */ (kinds.get(causeOf(row)));
    windows.of(windowOf(row)).add(kind, row, startOf(row), timeOf(row) ?? cpuTimeOf(row));
  }
  const tracks = windows.inOrder();
  if (tracks.length === 1) tracks[0].detail = "by cause";
  return tracks;
}

/**
 * @param {Range} range
 * @param {Tracks} threads
 */
function contextTracks(range, threads) {
  const contexts = new Tracks((number) =>
    new Track(`Context ${number}`, profile.contexts.find(({ context }) => context === number)?.device));
  const wholeFrameOf = wholes.column("frame");
  /** @type {[typeof rows, Omit<Kind, "name">][]} */
  const tables = [
    [rows, { title: rowName, view: (row) => ({ view: "row", id: row }) }],
    [wholes, {
      title: (row) => `Frame ${wholeFrameOf(row)}, measured whole`,
      view: (row) => ({ view: "frame", id: wholeFrameOf(row) }),
    }],
  ];
  for (const [table, opens] of tables) {
    const [contextOf, threadOf, startOf, delayOf, gpuTimeOf, cpuTimeOf] = [
      "context", "thread", "start_ns", "gpu_delay_ns", "values.gpu_time",
      table.has("values.cpu_time") ? "values.cpu_time" : "cpu_ns",
    ].map((name) => table.column(name));
    const [call, work] = ["calls", "gpu"].map((name) => ({ ...opens, name }));
    const [untimedCall, untimed] = ["calls", "missing"].map((name) => ({ ...opens, name, isUntimed: true }));
    for (const row of rowsInRange(table, range)) {
      const [start, gpuTime, cpuTime] = [startOf(row), gpuTimeOf(row), cpuTimeOf(row)];
      threads.of(threadOf(row)).add(cpuTime === null ? untimedCall : call, row, start, cpuTime);
      contexts.of(contextOf(row)).add(gpuTime === null ? untimed : work, row, start + delayOf(row), gpuTime);
    }
  }
  return contexts.inOrder();
}

/**
 * @param {Range} range
 * @param {import("../data/types").Queued} queued
 * @param {Tracks} threads
 * @returns {Tracks} The timeline's bands for the queues, which show when each command ran on its
 *   device.
 */
function addCommands(range, queued, threads) {
  const queues = new Tracks((number) => new Track(`Queue ${number}`,
    queued.queues[Number(number)].out_of_order ? "out of order" : "in order"));
  const [queueOf, kindOf, threadOf, waiterOf, startOf, deviceStartOf, waitStartOf, cpuTimeOf, gpuTimeOf, waitOf] = [
    "queue", "kind", "thread", "wait_thread", "start_ns", "device_start_ns", "wait_start_ns",
    "values.cpu_time", "values.gpu_time", "values.wait_time",
  ].map((name) => commands.column(name));
  const view = (/** @type {number} */ row) => ({ view: "command", id: row });
  const [call, kernel, transfer] = ["calls", "kernels", "transfers"].map((name) =>
    ({ name, title: commandName, view }));
  const untimed = { name: "missing", title: commandName, view, isUntimed: true };
  const wait = { name: "waits", title: (/** @type {number} */ row) => `Waits for ${commandName(row)}`, view };

  for (const row of rowsInRange(commands, range)) {
    const [start, deviceStart, waitStart] = [startOf(row), deviceStartOf(row), waitStartOf(row)];
    // If the wait for a command starts together with the call that enqueues it, that call was a
    // blocking one, and is shown only as a wait.
    if (waitStart !== start) threads.of(threadOf(row)).add(call, row, start, cpuTimeOf(row));
    if (waitStart !== null) threads.of(waiterOf(row)).add(wait, row, waitStart, waitOf(row));
    const kind = deviceStart === null ? untimed : kindOf(row) === "kernel" ? kernel : transfer;
    queues.of(queueOf(row)).add(kind, row, deviceStart ?? start, gpuTimeOf(row));
  }
  return queues;
}

/**
 * Returns the timeline's bands for each device: one for each of its queues, and then one for its
 * idle time.
 * @param {Range} range
 * @param {import("../data/types").Queued} queued
 * @param {Tracks} threads
 */
function deviceTracks(range, queued, threads) {
  const queues = addCommands(range, queued, threads);
  const idleTimes = new Tracks((device) => new Track(`Device ${device} idle`, queued.devices[Number(device)].name));
  const [deviceOf, activityOf, startOf, timeOf] =
    ["device", "activity", "start_ns", "time_ns"].map((name) => idle.column(name));
  const kinds = profile.rules.idle_reasons.map(({ name, text }) => ({ name, title: () => text }));
  for (const row of rowsInRange(idle, range)) {
    idleTimes.of(deviceOf(row)).add(kinds[activityOf(row)], row, startOf(row), timeOf(row));
  }
  return queued.devices.flatMap(({ device }) => [
    ...queued.queues.filter((each) => each.device === device).map(({ queue }) => queues.made.get(queue)),
    idleTimes.made.get(device),
  ]).flatMap((track) => track ?? []);
}

/**
 * Adds the builds of compute programs to their threads' bands of the timeline. `chosenFrames` is
 * the band that shows the selected range of frames, or undefined to add all builds. A build has no
 * frame number, so it counts as in the range if it overlaps the time that this band covers.
 * @param {import("../data/types").Build[]} builds
 * @param {Tracks} threads
 * @param {Track | undefined} chosenFrames
 */
function addBuilds(builds, threads, chosenFrames) {
  const from = chosenFrames ? chosenFrames.starts[0] : -Infinity;
  const last = chosenFrames ? chosenFrames.starts.length - 1 : 0;
  const to = chosenFrames ? chosenFrames.starts[last] + chosenFrames.durations[last] : Infinity;
  /** @type {Kind} */
  const kind = {
    name: "building",
    title: (at) => `${builds[at].call} of program ${builds[at].program}`,
    view: () => ({ view: "run" }),
  };
  builds.forEach(({ thread, start_ns: start, build_time_ns: time }, at) => {
    if (start !== null && start < to && start + Number(time) > from) threads.of(thread).add(kind, at, start, time);
  });
}

/**
 * Returns a band of the timeline for each sampled thread, which shows when it ran or waited. A
 * thread that never ran in the range gets none.
 * @param {Range} range
 */
function stateTracks(range) {
  const period = periodOf(range);
  const stateOf = samples.column("state");
  /** @type {Kind[]} */
  const kinds = sampling.states.map((name) => ({
    name,
    title: (row) => [name, functionOfSample(row)].filter(Boolean).join(" in "),
  }));
  return sampling.threads.map((thread) => {
    const track = new Track(thread.name, `states of thread ${thread.id}`);
    forEachSample(thread, period, (row, start, time) => track.add(kinds[stateOf(row)], row, start, time));
    return track;
  }).filter(({ usedKinds }) => usedKinds.has(kinds[RUNNING]));
}

/** @param {Range} range */
export function tracksOf(range) {
  const { contexts, queued } = profile;
  const processes = new Set([...contexts, ...(queued?.queues ?? [])].map(({ process }) => process));
  const threads = new Tracks((thread) => (thread === null
    ? new Track("Threads", "this profile does not say which thread made each call")
    : new Track(`Thread ${thread}`, processes.has(thread) ? "main" : "")));

  const ofFrames = frameTracks(range);
  const ofContexts = contextTracks(range, threads);
  const ofDevices = queued ? deviceTracks(range, queued, threads) : [];
  addBuilds(queued?.programs ?? [], threads, range === ALL_FRAMES ? undefined : ofFrames[0]);
  return [...ofFrames, ...threads.inOrder(), ...ofContexts, ...ofDevices, ...stateTracks(range)]
    .map((track) => track.finish()).filter(({ lanes }) => lanes.length);
}
