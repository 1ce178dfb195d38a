// SPDX-License-Identifier: MIT

// Shows what limits the speed of a range of frames (the verdict), and the percentiles of their
// times.

import { percentile, sortedValues, sum } from "../analysis/statistics.js";
import { flagsAmong } from "../analysis/totals.js";
import { CAUSES, judge, largest, partsOf, sumsOver } from "../analysis/verdict.js";
import { costs, frames, profile } from "../data/profile.js";
import { flagText, scaled } from "../format.js";
import { causeBar, causeChip } from "../widgets/causes.js";
import { addCard, element, facts, link, list, missingBadge } from "../widgets/elements.js";
import { addTable } from "../widgets/table.js";

/** @param {Record<string, number>} times The GPU time for each bottleneck, such as "vertex". */
function stageFigure(times) {
  const total = sum(Object.values(times));
  const parts = Object.entries(times).filter(([, time]) => time > 0).sort((a, b) => b[1] - a[1])
    .map(([stage, time]) => `${stage} ${scaled((100 * time) / total, "percent")}`);
  return total > (times.unknown ?? 0) && `${profile.rules.stages_title}: ${parts.join(", ")}.`;
}

/**
 * Returns what limits the speed of a range of frames, by the rules that crocus-perf wrote into the
 * page. Frame 0, the start-up, is used only if the range has no other frame.
 * @param {import("../analysis/range.js").Range} range
 */
export function verdictOn(range) {
  const later = sumsOver(range);
  const totals = later.frames ? later : profile.rules.start_up;
  const cause = largest(CAUSES, partsOf(totals, "frames_ns")) ?? "unknown";
  return { ...judge(profile.rules.frames, totals), totals, cause };
}

/**
 * Returns an element with two paragraphs: the standard advice for `cause`, the activity that the
 * time is blamed on, and then `reason`, which explains the bottleneck. If both are the same text, it
 * is shown once.
 * @param {{cause: string, reason: string}} verdict
 */
export function advice({ cause, reason }) {
  const ofCause = profile.advice.causes[cause];
  return element("div", { id: "advice" },
    ofCause !== reason && element("p", {}, ofCause), element("p", { id: "reason" }, reason));
}

/**
 * @param {HTMLElement} parent
 * @param {import("../analysis/range.js").Range} range
 */
export function addVerdict(parent, range) {
  const { rules } = profile;
  const { bottleneck, reason, notes, totals, cause } = verdictOn(range);
  const hitchCause = largest(CAUSES, partsOf(totals, "hitches_ns"));

  const hitchCount = link({ view: "frames", "frames.search": "hitch" }, String(totals.hitches));
  const hitches = element("span", {}, element("span", { id: "hitches" }, totals.hitches ? hitchCount : "0"),
    hitchCause && element("small", {}, totals.hitches > 1 ? "mostly" : "from"),
    hitchCause && element("span", { id: "hitch-cause" }, causeChip(hitchCause)));

  addCard(parent, "verdict", "Verdict").append(element("div", {},
    facts([
      ["Cause", element("span", { id: "cause" }, causeChip(cause))],
      ["Bottleneck", element("span", { id: "bottleneck" }, bottleneck)],
      ["Hitches", hitches],
    ]),
    advice({ cause, reason }),
    hitchCause && hitchCause !== cause
      && element("p", {}, element("b", {}, "In the hitches: "), profile.advice.causes[hitchCause]),
    ...notes.map(({ text, caution }) => caution && element("p", { className: "caution" }, text)),
    causeBar(partsOf(totals, "cause_ns")),
    list([
      (largest(CAUSES, partsOf(totals, "cause_ns")) ?? cause) !== cause && rules.cause_note,
      stageFigure(partsOf(totals, "bottleneck_ns")),
      ...notes.map(({ text, caution }) => !caution && text),
      totals !== rules.start_up && range.first === 0 && rules.start_up.frames > 0 && rules.start_up_note,
    ], "figures")));
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addPercentiles(parent, frameRows) {
  const kinds = [
    [profile.replay_passes ? "apitrace's swaps" : "swap to swap", "frame_time_ns"],
    [profile.simulated ? "GPU time (modelled)" : "GPU time", "values.gpu_time"],
    ["net", "rank_ns"],
  ].map(([name, member]) => ({ name, times: sortedValues(frameRows.map(frames.column(member))) }));

  addTable(addCard(parent, "percentiles", "Frame time"), kinds, [
    {
      name: "time",
      kind: "text",
      value: (kind) => kind.name,
      cell: ({ name, times }) =>
        element("span", {}, name, missingBadge(frameRows.length - times.length, frameRows.length, "frames")),
    },
    ...[50, 90, 99, 100].map((percent) => ({
      name: percent === 100 ? "max" : `p${percent}`,
      kind: /** @type {const} */ ("amount"),
      unit: "ns",
      value: (/** @type {{times: Float64Array}} */ kind) => percentile(kind.times, percent),
    })),
  ]);
}

/**
 * Adds a section that counts the draws or passes whose measurement is faulty or doubtful, if there
 * are any.
 * @param {HTMLElement} parent
 * @param {number[]} costRows
 */
export function addFlags(parent, costRows) {
  const flags = flagsAmong(profile.summary.flagged, costs, costRows);
  if (flags.length) addCard(parent, "flagged", "Flagged rows").append(list(flags.map(flagText), "caution"));
}
