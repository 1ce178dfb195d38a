// SPDX-License-Identifier: MIT

// What stands above every view: the run, its problems, the tabs and the range.

import { change } from "./address.js";
import { ALL_FRAMES, parseRange, rangeText } from "./analysis/range.js";
import { ROWS_TITLE } from "./cards/rows.js";
import { commands, costs, frames, profile, rows } from "./data/profile.js";
import { counted, whole } from "./format.js";
import { byId, element, link } from "./widgets/elements.js";

const rangeInput = /** @type {HTMLInputElement} */ (byId("range"));

/** @type {[string, string, unknown][]} The view, its title, and whether the profile has anything for it. */
export const TABS = [
  ["overview", "Overview", true],
  ["frames", "Frames", frames.length],
  ["rows", ROWS_TITLE, rows.length],
  ["programs", "Shaders", profile.programs.length + profile.shaders.length],
  ["commands", profile.apis.queues, commands.length],
  ["counters", "Counters", frames.length],
  ["run", "Run", true],
];

/** @param {Event} event */
function applyRange(event) {
  event.preventDefault();
  const range = parseRange(rangeInput.value);
  rangeInput.setAttribute("aria-invalid", String(!range));
  if (range) change({ frames: rangeText(range) || null });
  else byId("range-note").textContent = "Write 30-59, 30- or 30.";
}

export function setUpHeader() {
  const command = profile.command.join(" ");
  document.title = `${command} · crocus-perf`;
  Object.assign(byId("title"), { textContent: command, title: command });
  byId("simulated").hidden = !profile.simulated;
  byId("about").textContent = [
    profile.device,
    profile.driver,
    frames.length && counted(frames.length, "frame"),
    rows.length && (profile.per === "pass" ? counted(costs.length, "pass", "passes") : counted(costs.length, "draw")),
    commands.length && counted(commands.length, `${profile.apis.queues} command`),
  ].filter(Boolean).join(" · ");
  const cautions = [...profile.problems, ...profile.warnings, ...profile.known_faults, ...profile.notes];
  byId("problems").append(...cautions.map((text) => element("li", {}, text)));

  byId("range-form").hidden = !frames.length;
  byId("range-form").onsubmit = applyRange;
  rangeInput.onchange = applyRange;
  if (frames.length) rangeInput.placeholder = [0, frames.length - 1].map(frames.column("frame")).join("-");
  byId("all-frames").onclick = () => change({ frames: null });
}

/**
 * @param {string} view
 * @param {import("./analysis/range.js").Range} range
 * @param {number} frameCount In the range.
 */
export function updateHeader(view, range, frameCount) {
  byId("tabs").replaceChildren(...TABS.filter(([, , isNeeded]) => isNeeded).map(([name, title]) =>
    Object.assign(link({ view: name }, title), { id: `tab-${name}`, ariaCurrent: name === view ? "page" : null })));
  rangeInput.value = rangeText(range);
  rangeInput.removeAttribute("aria-invalid");
  byId("range-note").textContent = range === ALL_FRAMES ? "" : `${whole(frameCount)} of ${whole(frames.length)}`;
}
