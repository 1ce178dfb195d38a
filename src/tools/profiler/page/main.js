// SPDX-License-Identifier: MIT

// This folder is the HTML report. crocus-perf writes a profile and this code into one file, which
// opens without a network. The page only adds up what crocus-perf has already analysed, so it holds
// no threshold or rule of its own. data/ reads the profile, analysis/ adds it up over a range of
// frames, and views/ puts cards/ and widgets/ together. This file shows the view that the browser's
// address names, whenever the address changes.

import { chosenRange, setting } from "./address.js";
import { rangeText, rowsInRange } from "./analysis/range.js";
import { nameAfter } from "./data/names.js";
import { frames } from "./data/profile.js";
import { TABS, setUpHeader, updateHeader } from "./header.js";
import { showCommand } from "./views/command.js";
import { showCpu } from "./views/cpu.js";
import { showFrame } from "./views/frame.js";
import { showKernel } from "./views/kernel.js";
import { showCommands, showCounters, showFrames, showPrograms, showRows } from "./views/lists.js";
import { showOverview } from "./views/overview.js";
import { showRow } from "./views/row.js";
import { showRun } from "./views/run.js";
import { subjectView } from "./views/subject.js";
import { showTimeline } from "./views/timeline.js";
import { addCard, byId, hint } from "./widgets/elements.js";
import { destroyWidgets } from "./widgets/lifetime.js";

/**
 * A view is one screen of the report, such as the overview or a single frame. Its function builds it
 * inside `parent`, for the frames in `range`. `id` says which frame, draw or the like to show, and
 * the function returns false if the profile has no such thing.
 * @typedef {(parent: HTMLElement, range: import("./analysis/range.js").Range, id: string) => boolean} View
 */

/** @type {Map<string, View>} */
const VIEWS = new Map(Object.entries({
  overview: showOverview,
  timeline: showTimeline,
  cpu: showCpu,
  frames: showFrames,
  rows: showRows,
  programs: showPrograms,
  commands: showCommands,
  counters: showCounters,
  run: showRun,
  frame: showFrame,
  row: showRow,
  command: showCommand,
  kernel: showKernel,
  program: subjectView("program"),
  pass: subjectView("pass"),
  group: subjectView("group"),
  draw: subjectView("draw"),
}));

const main = byId("view");

/** @type {Map<string, number>} How far each view was scrolled when it was left. */
const scrollOfView = new Map();
let shownView = "";

/**
 * @param {string} view
 * @param {string} id
 */
function fill(view, id) {
  const range = chosenRange();
  const frameCount = rowsInRange(frames, range).length;
  updateHeader(view, range, frameCount);
  nameAfter(range);
  const isAbsent = TABS.some(([name, , isNeeded]) => name === view && !isNeeded);
  if (frames.length && !frameCount) {
    const [first, last] = [0, frames.length - 1].map(frames.column("frame"));
    addCard(main, "empty", `No frames in ${rangeText(range)}`)
      .append(hint(`The profile has frames ${first} to ${last}.`));
  } else if (isAbsent || !VIEWS.get(view)?.(main, range, id)) {
    addCard(main, "empty", "Not in this profile").append(hint(`The address asks for "${`${view} ${id}`.trim()}".`));
  }
}

function show() {
  const [view, id] = [setting("view") ?? "overview", setting("id") ?? ""];
  const focusedId = document.activeElement?.id;
  const isOtherView = shownView !== "" && shownView !== `${view} ${id}`;
  scrollOfView.set(shownView, scrollY);
  shownView = `${view} ${id}`;

  destroyWidgets();
  main.replaceChildren();
  fill(view, id);

  scrollTo(0, scrollOfView.get(shownView) ?? 0);
  const focused = focusedId && document.getElementById(focusedId);
  if (focused) focused.focus({ preventScroll: true });
  else if (isOtherView) (document.getElementById("view-title") ?? main).focus({ preventScroll: true });
}

history.scrollRestoration = "manual";
addEventListener("popstate", show);
// When a link is clicked, forget the saved scroll position of the view that it leads to, so that
// the view opens at the top. Only Back and Forward restore the position.
addEventListener("click", ({ target }) => {
  const address = target instanceof HTMLAnchorElement && new URLSearchParams(target.hash.slice(1));
  if (address) scrollOfView.delete(`${address.get("view")} ${address.get("id") ?? ""}`);
});
// A canvas does not follow the style sheet, so it is painted again when the colour scheme changes.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
setUpHeader();
show();
