// SPDX-License-Identifier: MIT

// The header above every view: what ran, its problems, the tabs and the field for a range of
// frames.

import { change, changed, linkAddress, setting } from "./address.js";
import { ALL_FRAMES, parseRange, rangeText } from "./analysis/range.js";
import { ROWS_TITLE } from "./cards/rows.js";
import { commands, costs, frames, profile, rows } from "./data/profile.js";
import { sampling } from "./data/stacks.js";
import { counted, whole } from "./format.js";
import { byId, element } from "./widgets/elements.js";

const rangeInput = /** @type {HTMLInputElement} */ (byId("range"));

/**
 * The tabs at the top of the page. Each entry has the tab's name in the URL, its title, and a value
 * that is truthy if the profile has anything to show in it. A tab with nothing to show is left out.
 * @type {[string, string, unknown][]}
 */
export const TABS = [
  ["overview", "Overview", true],
  ["timeline", "Timeline", frames.length + commands.length],
  ["cpu", "CPU", sampling.threads.length],
  ["frames", "Frames", frames.length],
  ["rows", ROWS_TITLE, rows.length],
  ["programs", "Shaders", profile.programs.length + profile.shaders.length],
  ["commands", profile.apis.queues, commands.length],
  ["counters", "Counters", frames.length],
  ["run", "Run", true],
];

/** @param {string} text */
function applyRange(text) {
  const range = parseRange(text);
  rangeInput.setAttribute("aria-invalid", String(!range));
  if (range) change({ frames: rangeText(range) || null });
  else byId("range-note").textContent = "Write 30-59, 30- or 30.";
}

/**
 * Sets up the field for a range of frames. A typed range also applies when the field loses the
 * focus. If a click takes the focus, the range applies only after that click. Applying it rebuilds
 * the view, and doing so between the press and the release would lose the click.
 */
function listenToRange() {
  let isPressed = false;
  let typed = /** @type {string | null} */ (null);
  addEventListener("pointerdown", () => (isPressed = true), { capture: true });
  const release = () => {
    const before = setting("frames");
    isPressed = false;
    setTimeout(() => {
      if (typed !== null && setting("frames") === before) applyRange(typed);
      typed = null;
    });
  };
  addEventListener("pointerup", release, { capture: true });
  addEventListener("pointercancel", release, { capture: true });
  // The user may type a range of frames and then click a link, without pressing Enter. In that case
  // the range is written into the link's URL, instead of being applied separately. Firefox follows
  // a link some time after the click, so the link's old URL would undo the new range.
  addEventListener("click", ({ target }) => {
    const range = typed !== null && parseRange(typed);
    if (!range || !(target instanceof HTMLAnchorElement && target.hash)) return;
    target.href = changed(new URLSearchParams(target.hash.slice(1)), { frames: rangeText(range) || null });
    typed = null;
  }, { capture: true });

  rangeInput.onchange = () => (isPressed ? (typed = rangeInput.value) : applyRange(rangeInput.value));
  byId("range-form").onsubmit = (event) => {
    event.preventDefault();
    applyRange(rangeInput.value);
  };
  byId("all-frames").onclick = () => {
    typed = null;
    rangeInput.value = "";
    applyRange("");
  };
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
  const item = (/** @type {string} */ text) => element("li", {}, text);
  byId("problems").append(...profile.problems.map(item));
  byId("cautions").append(...[...profile.warnings, ...profile.known_faults, ...profile.notes].map(item));
  byId("tabs").append(...TABS.filter(([, , isNeeded]) => isNeeded).map(([name, title]) =>
    element("a", { id: `tab-${name}` }, title)));

  byId("range-form").hidden = !frames.length;
  listenToRange();
  if (frames.length) rangeInput.placeholder = [0, frames.length - 1].map(frames.column("frame")).join("-");
}

/**
 * @param {string} view
 * @param {import("./analysis/range.js").Range} range
 * @param {number} frameCount The number of frames in the range.
 */
export function updateHeader(view, range, frameCount) {
  for (const [name] of TABS) {
    const tab = document.getElementById(`tab-${name}`);
    if (tab) Object.assign(tab, { href: linkAddress({ view: name }), ariaCurrent: name === view ? "page" : null });
  }
  rangeInput.value = rangeText(range);
  rangeInput.removeAttribute("aria-invalid");
  byId("range-note").textContent = range === ALL_FRAMES ? "" : `${whole(frameCount)} of ${whole(frames.length)}`;
}
