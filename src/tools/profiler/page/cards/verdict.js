// SPDX-License-Identifier: MIT

// The verdict and the percentiles of a range of frames.

import { meanForFrame, percentile, sortedValues, sum } from "../analysis/statistics.js";
import { flagsAmong } from "../analysis/totals.js";
import { judge } from "../analysis/verdict.js";
import { costs, findMetric, frames, profile } from "../data/profile.js";
import { flagText, scaled } from "../format.js";
import { causeBar, causeChip } from "../widgets/causes.js";
import { addCard, element, facts, link, list } from "../widgets/elements.js";
import { addTable } from "../widgets/table.js";

/** Of the GPU's time. The command's verdict has the same limit. */
const NOTABLE_MEASURING_SHARE = 0.25;

/** @param {Record<string, number>} times By stage. */
function stageFigure(times) {
  const total = sum(Object.values(times));
  const parts = Object.entries(times).filter(([, time]) => time > 0).sort((a, b) => b[1] - a[1]).map(([stage, time]) =>
    `${stage === "pixel" ? "fragment or sampler" : stage} ${scaled((100 * time) / total, "percent")}`);
  return total > times.unknown && `GPU time, by what held each draw back: ${parts.join(", ")}.`;
}

/** @param {number} share */
function measuringFigure(share) {
  return share >= NOTABLE_MEASURING_SHARE
    && `About ${Math.round(100 * share)}% of the draws' GPU time comes from measuring each alone. `
    + "The verdict leaves it out, but the totals overrate small draws.";
}

/** @param {number[]} frameRows */
function memoryFigure(frameRows) {
  const [read, written, time] = ["memory_read_bytes", "memory_write_bytes", "gpu_time"].map((name) => {
    const metric = findMetric(name);
    return (metric && meanForFrame(metric, frameRows)) ?? NaN;
  });
  const rate = (read + written) / time;
  const limit = profile.memory_limit;
  const against = limit
    ? `A draw is memory-bound from ${(100 * profile.advice.memory_bound_share).toFixed(0)}% of the limit, `
      + `${limit.gb_s.toFixed(1)} GB/s (${limit.source}).`
    : "It is not judged without a limit from --memory-bandwidth.";
  return Number.isFinite(rate) && `Memory traffic is ${rate.toFixed(1)} GB/s while the GPU works. ${against}`;
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addVerdict(parent, frameRows) {
  const verdict = judge(frameRows);
  const hitchCount = link({ view: "frames", "frames.search": "hitch" }, String(verdict.hitches));
  const hitches = element("span", {}, element("span", { id: "hitches" }, verdict.hitches ? hitchCount : "0"),
    verdict.hitchCause && element("small", {}, verdict.hitches > 1 ? "mostly" : "from"),
    verdict.hitchCause && element("span", { id: "hitch-cause" }, causeChip(verdict.hitchCause)));
  const card = addCard(parent, "verdict", "Verdict");
  card.append(element("div", {},
    facts([
      ["Most time goes to", element("span", { id: "cause" }, causeChip(verdict.cause))],
      ["Bottleneck", element("span", { id: "bottleneck" }, verdict.bottleneck)],
      ["Hitches", hitches],
    ]),
    element("p", { id: "reason" }, verdict.reason),
    verdict.hitchCause && verdict.hitchCause !== verdict.cause
      && element("p", {}, element("b", {}, "In the hitches: "), profile.advice.causes[verdict.hitchCause]),
    profile.simulated && element("p", { id: "modelled", className: "caution" },
      "This rests on the simulated device's modelled figures, and says nothing of a real GPU."),
    causeBar(verdict.causeTimes),
    list([
      stageFigure(verdict.stageTimes),
      measuringFigure(verdict.measuringShare),
      memoryFigure(frameRows),
      profile.replay_passes > 0 && "The program's own time is not judged: in a replay it is apitrace's.",
      verdict.skipsStartUp && "Frame 0 holds the start-up, and is not judged.",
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
  ].map(([name, member]) => ({ name, times: sortedValues(frameRows.map(frames.column(member))) }));

  addTable(addCard(parent, "percentiles", "Frame time"), kinds, [
    { name: "time", kind: "text", value: (kind) => kind.name },
    ...[50, 90, 99, 100].map((percent) => ({
      name: percent === 100 ? "max" : `p${percent}`,
      kind: /** @type {const} */ ("amount"),
      unit: "ns",
      value: (/** @type {{times: Float64Array}} */ kind) => percentile(kind.times, percent),
    })),
  ]);
}

/**
 * The statuses other than "exact" among the rows, if there are any.
 * @param {HTMLElement} parent
 * @param {number[]} costRows
 */
export function addFlags(parent, costRows) {
  const flags = flagsAmong(profile.summary.flagged, costs, costRows);
  if (flags.length) addCard(parent, "flagged", "Flagged rows").append(list(flags.map(flagText), "caution"));
}
