// SPDX-License-Identifier: MIT

// What the page shows, such as the tab and the range of frames, is kept as settings in its URL,
// after the "#". So reloading, the Back button and a shared link all restore it.

import { ALL_FRAMES, parseRange } from "./analysis/range.js";

/**
 * @typedef {Record<string, string | number | null>} Changes New values for settings in the page's address. Null
 *   removes a setting.
 */

/**
 * The page keeps its state as settings in its URL, after the "#". A link to another view, such as
 * another tab, keeps the settings with these names and drops all others.
 */
const LASTING = ["frames", "columns", "graphs", "scale"];

const current = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
export const setting = (name) => current().get(name);

export const chosenRange = () => parseRange(setting("frames") ?? "") ?? ALL_FRAMES;

/**
 * @param {URLSearchParams} settings
 * @param {Changes} changes
 */
export function changed(settings, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) settings.delete(name);
    else settings.set(name, String(value));
  }
  return `#${settings}`;
}

/** @param {Changes} changes */
export function linkAddress(changes) {
  return changed(new URLSearchParams([...current()].filter(([name]) => LASTING.includes(name))), changes);
}

/**
 * Writes changed settings into the page's URL without redrawing the page. Use it for a change that
 * is already on the screen, such as a table's new order, so that reloading restores it.
 * @param {Changes} changes
 * @param {"pushState" | "replaceState"} method Only "pushState" adds a step to the history.
 */
export function record(changes, method) {
  const address = changed(current(), changes);
  if (address !== `#${current()}`) history[method](null, "", address);
}

/** @param {string} address The part of the address to go to, from the "#" on. */
export function visit(address) {
  if (address === `#${current()}`) return;
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes settings in the part of the page's URL after the "#", and redraws the page to match.
 * @param {Changes} changes
 */
export function change(changes) {
  // A new range of frames resets each table to its first page, and the timeline to its full width.
  const stale = [...current().keys()].filter((name) => "frames" in changes && /\.page$|^time$/.test(name));
  visit(changed(current(), { ...Object.fromEntries(stale.map((name) => [name, null])), ...changes }));
}
