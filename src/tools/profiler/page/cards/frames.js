// SPDX-License-Identifier: MIT

// The page's sections that show the frames' times and counters, as graphs and as tables.

import { change, setting } from "../address.js";
import { frames, profile } from "../data/profile.js";
import { causeChip, causeSeries } from "../widgets/causes.js";
import { choose, chooserButton, chosenMetrics, counterColumns, originBadge } from "../widgets/counters.js";
import { addCard, badge, element, hint } from "../widgets/elements.js";
import { addGraph } from "../widgets/graph.js";
import { frameLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<number>} FrameColumn */

const SLOWEST_FRAMES = 10;

/** @param {number} row */
export function causeOfFrame(row) {
  const isHitch = frames.column("hitch")(row);
  return element("span", {}, causeChip(frames.column("cause")(row)),
    isHitch && badge("hitch", "Much slower than the frames before it"));
}

/** @type {Record<string, FrameColumn>} */
const COLUMNS = {
  frame: {
    name: "frame",
    kind: "index",
    value: frames.column("frame"),
    cell: (row) => frameLink(frames.column("frame")(row)),
  },
  time: { name: "time", kind: "amount", unit: "ns", meaning: "Swap to swap", value: frames.column("frame_time_ns") },
  netTime: {
    name: "net",
    kind: "amount",
    unit: "ns",
    meaning: profile.rules.times_note,
    value: frames.column("rank_ns"),
  },
  gpuTime: {
    name: "GPU",
    kind: "amount",
    unit: "ns",
    note: profile.simulated ? "modelled" : undefined,
    value: frames.column("values.gpu_time"),
  },
  cause: {
    name: "cause",
    kind: "text",
    value: (row) => frames.column("cause")(row) + (frames.column("hitch")(row) ? " hitch" : ""),
    cell: causeOfFrame,
  },
  culprit: { name: "culprit", kind: "text", value: frames.column("culprit.text") },
  draws: { name: "draws", kind: "amount", value: frames.column("draws") },
  status: { name: "status", kind: "text", value: frames.column("status") },
};

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addSlowestFrames(parent, frameRows) {
  const rankOf = frames.column("rank_ns");
  const slowest = frameRows.filter((row) => rankOf(row) !== null)
    .sort((a, b) => rankOf(b) - rankOf(a)).slice(0, SLOWEST_FRAMES);
  const { frame, time, netTime, gpuTime, cause, culprit } = COLUMNS;
  const card = addCard(parent, "slowest", "Slowest frames", hint("by net time"));
  addTable(card, slowest, [frame, time, netTime, gpuTime, cause, { ...culprit, kind: "prose" }],
    { pageLength: SLOWEST_FRAMES / 2 });
  card.append(hint(profile.rules.times_note));
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addFrameTable(parent, frameRows) {
  const { frame, time, netTime, cause, culprit, draws, status } = COLUMNS;
  addTable(addCard(parent, "frames", "Frames", chooserButton("columns")), frameRows,
    [frame, time, netTime, cause, ...(frames.has("culprit.text") ? [culprit] : []), draws,
      ...counterColumns(frames), status],
    { sort: "frame", search: true });
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addFrameTimes(parent, frameRows) {
  const showsSpikes = element("input", { id: "full-scale", type: "checkbox", checked: setting("scale") === "full" });
  showsSpikes.onchange = () => change({ scale: showsSpikes.checked ? "full" : null });
  const series = causeSeries().filter(({ value }) => frameRows.some(value));
  const card = addCard(parent, "frame-times", "Where each frame's net time went",
    hint("Drag to choose frames, click to open one, double-click for all."),
    element("label", {}, showsSpikes, " Fit the spikes"));
  card.append(element("p", { className: "legend" }, ...series.map(({ name }) => causeChip(name))));
  addGraph(card, frameRows, series, { name: "Net time", unit: "ns" });
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows
 */
export function addCounterGraphs(parent, frameRows) {
  const chooser = chooserButton("graphs");
  const grid = addCard(parent, "graphs", "Counters by frame", chooser)
    .appendChild(element("div", { className: "graphs" }));
  const metrics = chosenMetrics("graphs");
  // A graph measures its container element when it is created, and adding a container to the grid
  // resizes the others. So add all containers before creating any graph.
  const boxes = metrics.map((metric) => {
    const remove = element("button", { className: "remove", ariaLabel: `Remove the graph of ${metric.name}` }, "×");
    remove.onclick = () => {
      chooser.focus({ preventScroll: true });
      choose("graphs", metric, false);
    };
    return grid.appendChild(element("div", { className: "graph" }, element("div", { className: "heading" },
      element("h4", { title: metric.description }, metric.name), originBadge(metric), remove)));
  });
  metrics.forEach((metric, at) => {
    const value = frames.column(`values.${metric.name}`);
    addGraph(boxes[at], frameRows, [{ name: metric.name, color: "--counter", value }], metric,
      (row) => value(row) === null);
  });
}
