// SPDX-License-Identifier: MIT

// The timeline, which can be zoomed and panned. One canvas of the window's size shows only the
// lines that are scrolled into view.

import { linkAddress, record, setting, visit } from "../address.js";
import { MOST_LANES } from "../analysis/track.js";
import { counted, instant, scaled } from "../format.js";
import { handleDrags } from "./drag.js";
import { element } from "./elements.js";
import { keepForView } from "./lifetime.js";
import { AXIS_PX, LANE_PX, Scale, WIDE_PX, outlineSlice, paintAxis, paintLane } from "./timeline_paint.js";

/** @typedef {import("../analysis/track.js").Lane} Lane */
/** @typedef {import("../analysis/track.js").Track} Track */

const LEAST_SPAN_NS = 100;
const LEAST_TRACK_PX = 36;
const REACH_PX = 2;
const WHEEL_PX_TO_HALVE = 200;
const CLICK_ZOOM = 10;

/**
 * The page keeps the timeline's zoom in its URL. The URL is updated only after the zoom has stayed
 * the same for this long, because browsers limit how often a page may change its URL.
 */
const RECORD_DELAY_MS = 200;

/** @param {Track} track */
const heightOf = (track) => Math.max(track.lanes.length * LANE_PX + 6, LEAST_TRACK_PX);

/** @param {Track} track */
function nameBox(track) {
  const detail = [track.detail, track.isCrowded && `over ${MOST_LANES} overlap, and some are hidden`]
    .filter(Boolean).join(", ");
  const box = element("li", { title: detail }, element("b", {}, track.name), element("small", {}, detail));
  box.style.height = `${heightOf(track)}px`;
  return box;
}

/**
 * Clears a canvas, gives it as many pixels as it covers on the screen, and returns its context.
 * @param {HTMLCanvasElement} canvas
 */
function blank(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { font: "11px system-ui, sans-serif", textBaseline: "middle" });
}

export class Timeline {
  /**
   * @param {HTMLElement} parent
   * @param {Track[]} tracks The horizontal bands to show. There must be at least one.
   */
  constructor(parent, tracks) {
    let height = 0;
    this.places = tracks.flatMap((track) => {
      const first = height + (heightOf(track) - track.lanes.length * LANE_PX) / 2;
      height += heightOf(track);
      return track.lanes.map((lane, at) => ({ lane, top: first + at * LANE_PX }));
    });
    this.start = this.places.reduce((least, { lane }) => Math.min(least, lane.starts[0]), Infinity);
    this.end = this.places.reduce((most, { lane }) => Math.max(most, lane.ends[lane.ends.length - 1] + 1), -Infinity);
    this.scale = new Scale(this.start, this.end, 1);
    /** @type {{lane: Lane, at: number} | null} */
    this.chosen = null;
    this.pendingRecord = 0;

    this.axis = element("canvas", { className: "axis" });
    this.canvas = element("canvas");
    this.plot = element("div", { className: "lanes", tabIndex: 0 }, this.canvas);
    this.plot.setAttribute("role", "application");
    this.plot.ariaLabel = "The timeline. Arrow keys choose a slice, Enter opens it, and + and - zoom.";
    this.scroller = element("div", { className: "tracks", onscroll: () => this.paint() },
      element("ul", {}, ...tracks.map(nameBox)), this.plot);
    this.reading = element("p", { className: "reading", ariaLive: "polite" });
    parent.append(this.axis, this.scroller, this.reading);
    this.axis.style.height = `${AXIS_PX}px`;
    this.plot.style.height = `min(${height}px, var(--tracks-height))`;

    this.listen();
    const [, from, to] = /^(-?\d+)-(-?\d+)$/.exec(setting("time") ?? "")?.map(Number) ?? [0, this.start, this.end];
    this.show(from, to);
    this.resizes = new ResizeObserver(() => {
      if (this.plot.clientWidth !== this.scale.width) this.show(this.scale.from, this.scale.to);
    });
    this.resizes.observe(this.plot);
    keepForView(this);
  }

  destroy() {
    this.resizes.disconnect();
    clearTimeout(this.pendingRecord);
  }

  listen() {
    const { plot } = this;
    const pan = (/** @type {number} */ pixels) =>
      this.zoomTo(this.scale.time(pixels), this.scale.time(this.scale.width + pixels));
    handleDrags(plot, {
      click: (_, event) => this.click(event),
      choose: (left, right) => this.zoomTo(this.scale.time(left), this.scale.time(right)),
      pan,
    });
    plot.addEventListener("wheel", (event) => {
      event.preventDefault();
      const unit = event.deltaMode ? LANE_PX : 1;
      if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(unit * (event.deltaX || event.deltaY));
      else this.zoomAround(this.pointedAt(event).time, 2 ** (-unit * event.deltaY / WHEEL_PX_TO_HALVE));
    }, { passive: false });
    plot.onpointermove = (event) => event.buttons || this.point(event);
    plot.onpointerleave = () => this.choose(null);
    plot.onkeydown = (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    };
  }

  /**
   * Zooms the timeline to the time between `from` and `to`, in ns. That interval is moved or
   * shortened as needed to lie within the recorded time.
   * @param {number} from
   * @param {number} to
   */
  show(from, to) {
    const span = Math.max(Math.min(to - from, this.end - this.start), LEAST_SPAN_NS);
    const start = Math.max(Math.min((from + to - span) / 2, this.end - span), this.start);
    this.scale = new Scale(start, start + span, Math.max(this.plot.clientWidth, 1));
    this.axis.style.width = `${this.scale.width}px`;
    paintAxis(blank(this.axis), this.scale, AXIS_PX, true);
    this.chosen = null;
    this.read();
    this.paint();
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  zoomTo(from, to) {
    this.show(from, to);
    clearTimeout(this.pendingRecord);
    this.pendingRecord = setTimeout(() => this.recordTime(), RECORD_DELAY_MS);
  }

  /**
   * @param {number} time The time, in ns, that stays at the same position on the screen while the
   *   timeline zooms.
   * @param {number} factor
   */
  zoomAround(time, factor) {
    const { from, to } = this.scale;
    const shrink = Math.max(1 / factor, LEAST_SPAN_NS / (to - from));
    this.zoomTo(time - (time - from) * shrink, time + (to - time) * shrink);
  }

  showAll() {
    this.zoomTo(this.start, this.end);
  }

  recordTime() {
    const [from, to] = [this.scale.from, this.scale.to].map(Math.round);
    record({ time: from > this.start || to < this.end ? `${from}-${to}` : null }, "replaceState");
  }

  paint() {
    const { scale, chosen } = this;
    const canvas = blank(this.canvas);
    const height = this.canvas.clientHeight;
    paintAxis(canvas, scale, height, false);
    for (const { lane, top } of this.places) {
      const y = top - this.scroller.scrollTop;
      if (y + LANE_PX < 0 || y > height) continue;
      paintLane(canvas, scale, lane, y);
      if (lane === chosen?.lane) outlineSlice(canvas, scale, chosen, y);
    }
  }

  read() {
    const { from, to, pixelTime } = this.scale;
    if (!this.chosen) {
      this.reading.textContent = `In view: ${scaled(to - from, "ns")} from ${instant(from, pixelTime, to)}`;
      return;
    }
    const { lane, at } = this.chosen;
    const { kind, row, start, duration } = lane.slice(at);
    this.reading.textContent = `${lane.track.name} · ${kind.title(row)} · `
      + `${kind.isUntimed ? "not timed" : scaled(duration, "ns")} from ${instant(start, pixelTime, to)}`;
  }

  /** @param {{lane: Lane, at: number} | null} slice */
  choose(slice) {
    const isOther = slice?.lane !== this.chosen?.lane || slice?.at !== this.chosen?.at;
    this.chosen = slice;
    this.read();
    if (isOther) this.paint();
  }

  /** @param {MouseEvent} event */
  pointedAt(event) {
    const { left, top } = this.plot.getBoundingClientRect();
    const y = event.clientY - top + this.scroller.scrollTop;
    const lane = this.places.find((place) => y >= place.top && y < place.top + LANE_PX)?.lane;
    return { lane, time: this.scale.time(event.clientX - left) };
  }

  /**
   * Selects the slice (interval of the timeline) under the pointer, unless there are several.
   * @param {MouseEvent} event
   * @returns {number} The number of slices under the pointer.
   */
  point(event) {
    const { lane, time } = this.pointedAt(event);
    if (!lane) {
      this.choose(null);
      return 0;
    }
    const { from, to, pixelTime } = this.scale;
    const [near, far] = [time - REACH_PX * pixelTime, time + REACH_PX * pixelTime];
    const { first, end } = lane.within(near, far);
    const at = lane.within(time, time).first;
    const isInWide = lane.starts[at] <= time && lane.ends[at] - lane.starts[at] >= WIDE_PX * pixelTime;
    const isClosest = to - from < 2 * LEAST_SPAN_NS;
    const count = isInWide ? 1 : Math.min(end - first, isClosest ? 1 : Infinity);
    this.choose(count === 1 ? { lane, at: isInWide ? at : first } : null);
    if (count > 1) {
      const shares = lane.shares(near, far).map(({ kind, share }) =>
        (kind.isUntimed ? "some not timed" : `${kind.name} ${scaled(100 * share, "percent")}`));
      this.reading.textContent = [lane.track.name, `${counted(count, "slice")} in ${scaled(far - near, "ns")}`,
        ...shares, "Click to zoom in."].join(" · ");
    }
    return count;
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (this.point(event) > 1) this.zoomAround(this.pointedAt(event).time, CLICK_ZOOM);
    else this.open();
  }

  open() {
    const slice = this.chosen?.lane.slice(this.chosen.at);
    if (!slice?.kind.view) return;
    this.recordTime();
    visit(linkAddress(slice.kind.view(slice.row)));
  }

  /**
   * Selects an interval in the timeline's line at index `place`, and brings it into view. `find`
   * returns the interval's index within that line.
   * @param {number} place
   * @param {(lane: Lane) => number} find
   */
  step(place, find) {
    const { lane, top } = this.places[Math.min(Math.max(place, 0), this.places.length - 1)];
    const at = Math.min(Math.max(find(lane), 0), lane.starts.length - 1);
    const { from, to } = this.scale;
    if (lane.ends[at] < from || lane.starts[at] > to) {
      this.zoomTo(lane.starts[at] - (to - from) / 2, lane.starts[at] + (to - from) / 2);
    }
    const { scroller } = this;
    scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + LANE_PX - scroller.clientHeight), top);
    this.choose({ lane, at });
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the timeline has handled the key.
   */
  press(key) {
    const { chosen, scale } = this;
    const place = this.places.findIndex(({ lane }) => lane === chosen?.lane);
    const time = chosen ? Math.max(chosen.lane.starts[chosen.at], scale.from) : scale.from;
    const nearest = (/** @type {Lane} */ lane) => lane.within(time, time).first;
    const zoom = (/** @type {number} */ factor) => {
      this.zoomAround(chosen ? time : (scale.from + scale.to) / 2, factor);
      this.choose(chosen);
    };
    const action = {
      ArrowLeft: () => this.step(place, chosen ? () => chosen.at - 1 : nearest),
      ArrowRight: () => this.step(place, chosen ? () => chosen.at + 1 : nearest),
      ArrowUp: () => this.step(place - 1, nearest),
      ArrowDown: () => this.step(place + 1, nearest),
      "+": () => zoom(2),
      "=": () => zoom(2),
      "-": () => zoom(1 / 2),
      Home: () => this.showAll(),
      Enter: () => this.open(),
    }[key];
    action?.();
    return Boolean(action);
  }
}
