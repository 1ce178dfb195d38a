// SPDX-License-Identifier: MIT

// Paints the timeline's axis and lines. The time that painting takes grows with the number of
// pixels, and not with the number of intervals shown.

import { instant } from "../format.js";
import { colorOf } from "./causes.js";
import { cssColor } from "./elements.js";

/** @typedef {import("../analysis/track.js").Lane} Lane */

export const AXIS_PX = 22;
export const LANE_PX = 22;
const BAR_PX = 18;
const LEAST_BAR_PX = 3;
const TICK_GAP_PX = 130;
const LEAST_TITLED_PX = 40;

/**
 * An interval of the timeline that is at least this wide is painted and selected by itself.
 * Narrower ones are merged pixel by pixel.
 */
export const WIDE_PX = 3;

/** Converts between times and pixels for the interval that is in view. */
export class Scale {
  /**
   * @param {number} from
   * @param {number} to
   * @param {number} width
   */
  constructor(from, to, width) {
    this.from = from;
    this.to = to;
    this.width = width;
    this.pixelTime = (to - from) / width;
  }

  /** @param {number} time */
  x(time) {
    return (time - this.from) / this.pixelTime;
  }

  /** @param {number} x */
  time(x) {
    return this.from + x * this.pixelTime;
  }
}

/**
 * @param {CanvasRenderingContext2D} canvas
 * @param {Scale} scale
 * @param {number} height
 * @param {boolean} hasLabels
 */
export function paintAxis(canvas, scale, height, hasLabels) {
  const least = Math.max(TICK_GAP_PX * scale.pixelTime, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  for (let time = Math.ceil(scale.from / step) * step; time < scale.to; time += step) {
    const x = Math.floor(scale.x(time));
    canvas.fillStyle = cssColor("--line");
    canvas.fillRect(x, 0, 1, height);
    canvas.fillStyle = cssColor("--quiet");
    if (hasLabels) canvas.fillText(instant(time, step, scale.to), x + 4, AXIS_PX / 2);
  }
}

/**
 * @param {Lane} lane
 * @param {Scale} scale
 * @param {number} at
 */
function edgesOf(lane, scale, at) {
  const left = Math.max(Math.floor(scale.x(lane.starts[at])), -1);
  return { left, width: Math.max(Math.min(Math.ceil(scale.x(lane.ends[at])), scale.width + 1) - left, 1) };
}

/**
 * Returns black or white, whichever is more legible on the background colour.
 * @param {string} ground As "#rrggbb".
 */
function inkOn(ground) {
  const [red, green, blue] = [1, 3, 5].map((at) => (parseInt(ground.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
}

/**
 * Paints `lane`, one line of the timeline, with its top at `laneTop` pixels. Intervals too narrow to
 * tell apart become a bar, whose height is the share of the pixel's time that they take.
 * @param {CanvasRenderingContext2D} canvas
 * @param {Scale} scale
 * @param {Lane} lane
 * @param {number} laneTop
 */
export function paintLane(canvas, scale, lane, laneTop) {
  const top = laneTop + (LANE_PX - BAR_PX) / 2;
  const colors = new Map([...lane.track.usedKinds].map((kind) => [kind, cssColor(colorOf(kind.name))]));
  /** @type {Set<number>} */
  const wide = new Set();
  for (let x = 0; x < scale.width; x++) {
    const [from, to] = [scale.time(x), scale.time(x + 1)];
    const parts = lane.shares(from, to).map(({ kind, share }) =>
      ({ kind, height: Math.max(share * BAR_PX, kind.isUntimed ? BAR_PX / 2 : LEAST_BAR_PX) }));
    if (!parts.length) continue;
    const shrink = Math.min(BAR_PX / parts.reduce((sum, { height }) => sum + height, 0), 1);
    let y = top + BAR_PX;
    for (const { kind, height } of parts) {
      y -= height * shrink;
      canvas.fillStyle = colors.get(kind) ?? "";
      canvas.fillRect(x, y, 1, height * shrink);
    }

    const last = lane.within(from, to).end - 1;
    if (lane.ends[last] - lane.starts[last] >= WIDE_PX * scale.pixelTime) {
      wide.add(last);
      x = Math.max(x, Math.floor(scale.x(lane.ends[last])) - 1);
    }
  }

  for (const at of wide) {
    const { kind, row } = lane.slice(at);
    const { left, width } = edgesOf(lane, scale, at);
    const color = colors.get(kind) ?? "";
    canvas.fillStyle = color;
    canvas.fillRect(left, top, width, BAR_PX);
    if (lane.starts[at] - lane.ends[at - 1] < scale.pixelTime) canvas.clearRect(left, top, 1, BAR_PX);
    if (width < LEAST_TITLED_PX) continue;
    canvas.save();
    canvas.beginPath();
    canvas.rect(left, top, width - 2, BAR_PX);
    canvas.clip();
    canvas.fillStyle = inkOn(color);
    canvas.fillText(kind.title(row), left + 5, top + BAR_PX / 2 + 1);
    canvas.restore();
  }
}

/**
 * @param {CanvasRenderingContext2D} canvas
 * @param {Scale} scale
 * @param {{lane: Lane, at: number}} chosen
 * @param {number} laneTop
 */
export function outlineSlice(canvas, scale, { lane, at }, laneTop) {
  const { left, width } = edgesOf(lane, scale, at);
  canvas.strokeStyle = cssColor("--text");
  canvas.lineWidth = 2;
  canvas.strokeRect(left, laneTop + 1, width, LANE_PX - 2);
}
