// SPDX-License-Identifier: MIT

// A flame graph, with callers above their callees. It is written here because Debian packages no
// library for one. Each box is a button, so the keyboard and screen readers work without further
// code.

import { counted, scaled } from "../format.js";
import { colorOf } from "./causes.js";
import { element } from "./elements.js";

/** @typedef {import("../analysis/samples.js").Call} Call */

const ROW_PX = 19;

/**
 * A box with less than this share of the flame graph's width would be about a pixel wide, and is
 * left out. It appears when its caller is zoomed into.
 */
const LEAST_SHARE = 0.001;

/** @param {Call} call */
const growthOf = (call) => Math.max(call.time - call.usualTime, 0);

export class FlameGraph {
  /**
   * @param {HTMLElement} parent
   * @param {Call} root
   * @param {boolean} showsGrowth If true, a function's box is as wide as the extra time that it took compared with
   *   normal frames. Otherwise it is as wide as its whole time.
   */
  constructor(parent, root, showsGrowth) {
    this.root = root;
    this.showsGrowth = showsGrowth;
    this.zoomed = root;
    this.search = "";
    this.reading = element("p", { className: "reading", ariaLive: "polite" });
    this.boxes = element("div", { className: "flame" });
    this.boxes.onpointerleave = () => this.read(null);
    parent.append(this.reading, element("div", { className: "flame-scroll" }, this.boxes));

    /** @type {Map<Call, number>} */
    this.widths = new Map();
    const calls = [root];
    for (const call of calls) calls.push(...call.callees.values());
    for (const call of calls.reverse()) {
      const callees = [...call.callees.values()];
      const sum = (/** @type {(callee: Call) => number} */ value) =>
        callees.reduce((total, callee) => total + value(callee), 0);
      // With showsGrowth, a box's width is the time that the function took beyond its usual time.
      // One callee may have become slower while another became faster, so the callees' widths can
      // add up to more than the caller's. The caller's box is then widened to hold them.
      this.widths.set(call, showsGrowth ? Math.max(growthOf(call), sum((callee) => this.widthOf(callee))) : call.time);
    }
  }

  /** @param {Call} call */
  widthOf(call) {
    return this.widths.get(call) ?? 0;
  }

  /** @param {Call} call */
  matches(call) {
    return this.search !== "" && call.name.toLowerCase().includes(this.search);
  }

  /** @param {string} text */
  find(text) {
    this.search = text.trim().toLowerCase();
    this.paint();
  }

  /** @param {Call} call */
  describe(call) {
    const time = this.showsGrowth
      ? `${scaled(call.time, "ns")}, usually ${scaled(call.usualTime, "ns")}`
      : `${scaled(call.time, "ns")}, ${scaled((100 * call.time) / this.root.time, "percent")}`;
    return [call.name, call.place, time].filter(Boolean).join(" · ");
  }

  /**
   * Returns a text with the number and the time of the search's matches. A match inside another
   * match, as in a recursion, counts once.
   */
  describeSearch() {
    const found = [];
    const calls = [this.root];
    for (const call of calls) {
      if (!this.matches(call)) calls.push(...call.callees.values());
      else if (this.widthOf(call) > 0) found.push(call);
    }
    const time = found.reduce((sum, call) => sum + this.widthOf(call), 0);
    return `${counted(found.length, "match", "matches")} · ${scaled(time, "ns")}, `
      + scaled((100 * time) / this.widthOf(this.root), "percent");
  }

  /** @param {Call | null} call */
  read(call) {
    if (call) this.reading.textContent = this.describe(call);
    else if (!this.widthOf(this.root)) this.reading.textContent = "There are no samples to show.";
    else if (this.search) this.reading.textContent = this.describeSearch();
    else this.reading.textContent = "Click a box to zoom into it, and the top box to zoom out.";
  }

  /**
   * @param {Call} call
   * @param {number} depth
   * @param {number} left
   * @param {number} width The box's width. It and `left` are fractions of the graph's width, from 0
   *   to 1.
   */
  box(call, depth, left, width) {
    const box = element("button", { title: this.describe(call), className: this.matches(call) ? "match" : "" },
      call.name);
    Object.assign(box.style, { top: `${depth * ROW_PX}px`, left: `${100 * left}%`, width: `${100 * width}%` });
    box.style.setProperty("--color", `var(${colorOf(call.kind)})`);
    box.onpointerenter = box.onfocus = () => this.read(call);
    box.onclick = () => {
      this.zoomed = call;
      this.paint();
      /** @type {HTMLElement} */ (this.boxes.children[depth]).focus({ preventScroll: true });
    };
    return box;
  }

  paint() {
    const callers = [];
    for (let call = this.zoomed.caller; call; call = call.caller) callers.unshift(call);
    const boxes = callers.map((call, depth) => this.box(call, depth, 0, 1));

    const whole = this.widthOf(this.zoomed);
    const waiting = whole ? [{ call: this.zoomed, depth: callers.length, left: 0 }] : [];
    let depthCount = 0;
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const { call, depth } = next;
      boxes.push(this.box(call, depth, next.left, this.widthOf(call) / whole));
      depthCount = Math.max(depthCount, depth + 1);

      let { left } = next;
      const callees = [...call.callees.values()].filter((callee) => this.widthOf(callee) >= LEAST_SHARE * whole)
        .sort((a, b) => this.widthOf(b) - this.widthOf(a))
        .map((callee) => {
          const place = { call: callee, depth: depth + 1, left };
          left += this.widthOf(callee) / whole;
          return place;
        });
      waiting.push(...callees.reverse());
    }
    this.boxes.replaceChildren(...boxes);
    this.boxes.style.height = `${depthCount * ROW_PX}px`;
    this.boxes.classList.toggle("searched", this.search !== "");
    this.read(null);
  }
}
