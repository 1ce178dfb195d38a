// SPDX-License-Identifier: MIT

// A graph with one stacked bar for each frame, drawn with the library dygraphs. Dragging chooses a
// range of frames for the whole page, and a click opens a frame.

import { change, linkAddress, setting, visit } from "../address.js";
import { rangeText } from "../analysis/range.js";
import { sortedValues, sum } from "../analysis/statistics.js";
import { frames } from "../data/profile.js";
import { counted, quantityText, scaled, whole } from "../format.js";
import { handleDrags } from "./drag.js";
import { cssColor, element } from "./elements.js";
import { keepForView } from "./lifetime.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} color A custom property of report.css.
 * @property {(frameRow: number) => number | null} value
 */

/** @typedef {{row: number, frame: number, x: number, total: number, hasGap: boolean}} Bar */

const PIXELS_FOR_BAR = 2;
const SPIKE_SHARE = 0.05;
const SPIKE_FACTOR = 2.5;
const HEADROOM = 1.4;
const LABEL_GAP_PX = 4;
const GAP_MARK_PX = 6;
const DOUBLE_CLICK_MS = 400;

/**
 * Merges every `framesInBar` bars into one, for a graph with more frames than fit its width. The
 * merged bar shows the highest of them, so that no slow frame is averaged away.
 * @param {Bar[]} bars
 * @param {number} framesInBar
 */
function thinned(bars, framesInBar) {
  const kept = [];
  for (let at = 0; at < bars.length; at += framesInBar) {
    const merged = bars.slice(at, at + framesInBar);
    const highest = merged.reduce((a, b) => (b.total > a.total ? b : a));
    const x = (merged[0].x + merged[merged.length - 1].x) / 2;
    kept.push({ ...highest, x, hasGap: merged.some(({ hasGap }) => hasGap) });
  }
  return kept;
}

/**
 * Returns the value at the top of the vertical axis. If a few bars are far higher than the rest,
 * the axis ends below their height, so that the other bars stay readable.
 * @param {Bar[]} bars
 */
function axisTop(bars) {
  const totals = sortedValues(bars.map((bar) => bar.total));
  const highest = totals[totals.length - 1];
  const usual = totals[totals.length - 1 - Math.ceil(totals.length * SPIKE_SHARE)];
  const hasSpikes = usual > 0 && highest > SPIKE_FACTOR * usual && setting("scale") !== "full";
  if (hasSpikes) return HEADROOM * usual;
  return totals[0] < 0 ? Math.max(highest, 0) : highest || 1;
}

/**
 * Paints the stacked bars. A bar higher than `top` is shrunk to fit, so that its parts keep their
 * proportions.
 * @param {{dygraph: Dygraph, drawingContext: CanvasRenderingContext2D}} target
 * @param {{bars: Bar[], series: Series[], top: number, framesInBar: number}} plot
 */
function paintBars({ dygraph, drawingContext: canvas }, { bars, series, top, framesInBar }) {
  const room = dygraph.toDomXCoord(framesInBar) - dygraph.toDomXCoord(0);
  const width = room > 4 ? room - 1 : Math.ceil(room);
  const colors = series.map(({ color }) => cssColor(color));
  const missingColor = cssColor("--missing");
  for (const bar of bars) {
    const left = Math.round(dygraph.toDomXCoord(bar.x) - width / 2);
    const shrink = bar.total > top ? top / bar.total : 1;
    let below = 0;
    series.forEach(({ value }, at) => {
      const above = below + (value(bar.row) ?? 0) * shrink;
      canvas.fillStyle = colors[at];
      canvas.fillRect(left, dygraph.toDomYCoord(above), width, dygraph.toDomYCoord(below) - dygraph.toDomYCoord(above));
      below = above;
    });
    canvas.fillStyle = missingColor;
    if (bar.hasGap) canvas.fillRect(left, dygraph.toDomYCoord(0) - GAP_MARK_PX, width, GAP_MARK_PX);
  }
}

/**
 * Writes the true value above each bar that exceeds `top`, the end of the vertical axis. Where labels
 * would overlap, the highest bar gets its label.
 * @param {{dygraph: Dygraph, drawingContext: CanvasRenderingContext2D}} target
 * @param {{bars: Bar[], top: number, unit: string}} plot
 */
function labelSpikes({ dygraph, drawingContext: canvas }, { bars, top, unit }) {
  canvas.fillStyle = cssColor("--text");
  canvas.font = "11px system-ui, sans-serif";
  const area = dygraph.getArea();
  const halfMark = canvas.measureText("▲").width / 2;

  /** @type {{left: number, right: number}[]} */
  const taken = [];
  const place = (/** @type {string} */ text, /** @type {number} */ anchor) => {
    const width = canvas.measureText(text).width;
    const left = text.startsWith("▲") ? anchor - halfMark : anchor + halfMark - width;
    const right = left + width;
    const fits = left >= area.x - halfMark && right <= area.x + area.w + halfMark
      && taken.every((other) => right + LABEL_GAP_PX < other.left || left > other.right + LABEL_GAP_PX);
    if (fits) {
      taken.push({ left, right });
      canvas.fillText(text, left, dygraph.toDomYCoord(top) - 3);
    }
    return fits;
  };
  for (const bar of bars.filter(({ total }) => total > top).sort((a, b) => b.total - a.total)) {
    const height = scaled(bar.total, unit);
    [`▲ ${height}`, `${height} ▲`, "▲"].some((text) => place(text, dygraph.toDomXCoord(bar.x)));
  }
}

/**
 * @param {HTMLElement} plot
 * @param {number} barCount
 * @param {(at: number) => void} select
 * @param {(at: number) => void} open
 */
function handleKeys(plot, barCount, select, open) {
  let at = 0;
  plot.onfocus = () => plot.matches(":focus-visible") && select(at);
  plot.onkeydown = (event) => {
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: barCount - 1 }[event.key];
    if (event.key === "Enter") open(at);
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    at = Math.min(Math.max(target, 0), barCount - 1);
    select(at);
  };
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} frameRows The indexes in the table `frames` of the frames to show. There must be at least one.
 * @param {Series[]} series The parts of each stacked bar, from the bottom up.
 * @param {{name: string, unit: string}} axis
 * @param {(frameRow: number) => boolean} hasGap Whether some or all of the frame's value is missing.
 */
export function addGraph(parent, frameRows, series, { name, unit }, hasGap = () => false) {
  const plot = element("div", { className: "plot", tabIndex: 0 });
  plot.setAttribute("role", "application");
  plot.ariaLabel = `${name} by frame. Arrow keys choose a frame, and Enter opens it.`;
  const reading = element("p", { className: "reading", ariaLive: "polite" });
  parent.append(plot, reading);

  const frameOf = frames.column("frame");
  const everyBar = frameRows.map((row) => ({
    row, frame: frameOf(row), x: frameOf(row), total: sum(series.map(({ value }) => value(row))), hasGap: hasGap(row),
  }));
  const gapCount = everyBar.filter((bar) => bar.hasGap).length;
  const framesInBar = Math.ceil((everyBar.length * PIXELS_FOR_BAR) / Math.max(plot.clientWidth, 300));
  const bars = thinned(everyBar, framesInBar);
  const top = axisTop(bars);
  // The axis may reach below 0, because a user-defined counter can be negative.
  const bottom = bars.reduce((lowest, bar) => Math.min(lowest, bar.total), 0);
  const isCut = bars.some((bar) => bar.total > top);
  const [first, last] = [everyBar[0].frame, everyBar[everyBar.length - 1].frame];

  const rest = () => {
    reading.textContent = [
      gapCount > 0 && `Values are missing in ${counted(gapCount, "frame")}, marked in red.`,
      framesInBar > 1 && `Each bar is the highest of ${whole(framesInBar)} frames.`,
    ].filter(Boolean).join(" ");
  };
  const read = (/** @type {number} */ at) => {
    const { row, frame, total } = bars[at];
    const known = series.filter(({ value }) => value(row) !== null);
    const parts = known.filter(({ value }) => value(row))
      .map((part) => `${part.name} ${scaled(part.value(row), unit)}`);
    reading.textContent = [
      `Frame ${frame}: ${quantityText(known.length ? total : null, unit)}`,
      ...(series.length > 1 ? parts : []),
      ...(hasGap(row) ? [known.length ? "some of it is missing" : "missing"] : []),
    ].join(" · ");
  };
  const open = (/** @type {number} */ at) => visit(linkAddress({ view: "frame", id: bars[at].frame }));
  const barOf = (/** @type {number} */ x) => bars.findIndex((bar) => bar.x === x);

  // A click opens its frame only after a delay, because it may be the start of a double click.
  let pendingClick = 0;
  keepForView({ destroy: () => clearTimeout(pendingClick) });
  plot.addEventListener("dblclick", (event) => {
    event.stopPropagation();
    clearTimeout(pendingClick);
    change({ frames: null });
  }, { capture: true });

  const graph = keepForView(new Dygraph(plot, bars.map((bar) => [bar.x, Math.min(bar.total, top)]), {
    labels: ["frame", "value"],
    legend: "never",
    dateWindow: [first - 0.5, last + 0.5],
    valueRange: [bottom * 1.05, top * (isCut ? 1 + 20 / plot.clientHeight : 1.05)],
    plotter: (/** @type {any} */ target) => {
      paintBars(target, { bars, series, top, framesInBar });
      labelSpikes(target, { bars, top, unit });
    },
    color: cssColor("--text"),
    gridLineColor: cssColor("--line"),
    axisLineColor: cssColor("--line"),
    gridLineWidth: 1,
    axes: {
      x: {
        drawGrid: false,
        axisLabelFormatter: (/** @type {number} */ frame) => (Number.isInteger(frame) ? String(frame) : ""),
      },
      y: {
        axisLabelWidth: 54,
        pixelsPerLabel: 32,
        axisLabelFormatter: (/** @type {number} */ value) => scaled(value, unit),
      },
    },
    // The mouse handling of dygraphs is turned off, because it would also zoom the vertical axis.
    interactionModel: {},
    highlightCallback: (/** @type {Event} */ _, /** @type {number} */ x) => read(barOf(x)),
    unhighlightCallback: rest,
  }));
  handleDrags(plot, {
    click: (x) => {
      const distances = bars.map((bar) => Math.abs(bar.x - graph.toDataXCoord(x)));
      clearTimeout(pendingClick);
      pendingClick = setTimeout(open, DOUBLE_CLICK_MS, distances.indexOf(Math.min(...distances)));
    },
    choose: (...edges) => {
      const [low, high] = edges.map((x) => Math.min(Math.max(Math.round(graph.toDataXCoord(x)), first), last));
      change({ frames: rangeText({ first: low, last: high }) });
    },
  });
  handleKeys(plot, bars.length, (at) => {
    graph.setSelection(at);
    read(at);
  }, open);
  rest();
}
