// SPDX-License-Identifier: MIT

// The page's building blocks. A string always becomes a text node, never markup,
// so the profiled program's labels and shader sources cannot inject HTML.

import { linkAddress } from "../address.js";
import { quantityText, whole } from "../format.js";

/**
 * @typedef {Node | string | null | false | undefined} Child Content for an element. Null, false and
 *   undefined are skipped, so that a caller can write `condition && node`.
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) {
    if (child) made.append(child);
  }
  return made;
}

/** @param {string} id The id of an element in report.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name A custom property of report.css. */
export const cssColor = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

/**
 * @param {import("../address.js").Changes} view
 * @param {string} text
 */
export const link = (view, text) => element("a", { href: linkAddress(view), title: text }, text);

/**
 * Shows a rounded value, with the exact one as its tooltip.
 * @param {number | null} value
 * @param {string} unit
 */
export function quantity(value, unit = "") {
  if (value === null || !Number.isFinite(value)) return element("data", { title: "No value" }, "–");
  return element("data", { value: String(value), title: `${value} ${unit}` }, quantityText(value, unit));
}

/** @param {number | null} share From 0 to 1. */
export function shareBar(share) {
  const percent = share === null ? null : 100 * share;
  const bar = element("span", { className: "share" }, quantity(percent, "percent"));
  bar.style.setProperty("--share", `${percent || 0}%`);
  return bar;
}

/**
 * @param {string} text
 * @param {string} title
 */
export const badge = (text, title = "") => element("span", { className: "badge", title }, text);

/**
 * Returns a small warning label for a sum or mean from which `missing` values are absent, or false
 * if none are.
 * @param {number} missing
 * @param {number} count How many values there should be.
 * @param {string} parts What the values belong to, such as "frames".
 */
export const missingBadge = (missing, count, parts) => missing > 0 && badge(`${whole(missing)} missing`,
  `${whole(missing)} of its ${whole(count)} ${parts} have no value, and are left out.`);

/** @param {Child[]} children */
export const hint = (...children) => element("p", { className: "hint" }, ...children);

/**
 * @param {Child[]} items
 * @param {string} className
 */
export function list(items, className) {
  return element("ul", { className }, ...items.map((item) => item && element("li", {}, item)));
}

/**
 * @param {[string, Child][]} pairs The name and the value of each entry in the list. An entry whose
 *   value is empty, null or false is left out.
 */
export function facts(pairs) {
  return element("dl", { className: "facts" }, ...pairs.map(([name, value]) =>
    value && element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

/**
 * @param {HTMLElement} parent
 * @param {string} id
 * @param {string} title
 * @param {Child[]} controls Buttons and other elements that are shown beside the title.
 */
export function addCard(parent, id, title, ...controls) {
  const heading = element("div", { className: "heading" }, element("h3", {}, title), ...controls);
  return parent.appendChild(element("section", { id }, heading));
}

/**
 * Adds a container that shows the page's sections side by side if the window is wide enough.
 * @param {HTMLElement} parent
 */
export const addColumns = (parent) => parent.appendChild(element("div", { className: "columns" }));

/**
 * @param {HTMLElement} parent
 * @param {string} kind
 * @param {string} name
 * @param {Child[]} controls
 */
export function addTitle(parent, kind, name, ...controls) {
  const title = element("h2", { id: "view-title", tabIndex: -1 }, element("small", {}, kind), " ", name);
  parent.append(element("div", { className: "heading" }, title, ...controls));
}

/**
 * @param {HTMLElement} parent
 * @param {string} text
 * @param {{start: number, end: number} | null} marked A part to highlight, and to scroll to.
 */
export function addSourceCode(parent, text, marked = null) {
  const lines = text.split(/(?<=\n)/);
  const numbers = element("pre", { ariaHidden: "true" }, lines.map((_, line) => line + 1).join("\n"));
  const mark = marked && element("mark", {}, text.slice(marked.start, marked.end));
  const code = element("code", {}, text.slice(0, marked?.start), mark, marked && text.slice(marked.end));
  const box = parent.appendChild(
    element("div", { className: "source", tabIndex: 0 }, numbers, element("pre", {}, code)));
  if (mark) box.scrollTop = mark.offsetTop - 2 * mark.offsetHeight;
}
