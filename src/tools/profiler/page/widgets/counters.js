// SPDX-License-Identifier: MIT

// Keeps track of which counters are shown as table columns and as graphs, and has the dialog in
// which the user chooses them.

import { change, chosenRange, setting } from "../address.js";
import { rowsInRange } from "../analysis/range.js";
import { meanForFrame } from "../analysis/statistics.js";
import { frames, profile } from "../data/profile.js";
import { counted } from "../format.js";
import { badge, byId, element, quantity } from "./elements.js";

/** @typedef {import("../data/types").Metric} Metric */
/** @typedef {"columns" | "graphs"} Use */

const SHOWN_AT_FIRST = { columns: 16, graphs: 6 };
const MOST_LISTED = 400;

/** @type {Record<string, string>} */
const DOUBTS = {
  modelled: "The simulated device makes this figure up. It does not follow what was drawn.",
  unverified: "Another driver reports this figure, and we cannot vouch for it.",
};

/**
 * Returns a word that warns against trusting the metric: "modelled" if the simulated device made
 * its values up, or "unverified" if they come from another driver's counters. Otherwise returns
 * undefined.
 * @param {Metric | undefined} metric
 */
export const doubtAbout = (metric) => (metric && metric.origin in DOUBTS ? metric.origin : undefined);

/** @param {Metric | undefined} metric */
export function originBadge(metric) {
  const doubt = doubtAbout(metric);
  return doubt && badge(doubt, DOUBTS[doubt]);
}

/** @param {Metric} metric */
function isAllZero(metric) {
  const valueOf = frames.column(`values.${metric.name}`);
  for (let row = 0; row < frames.length; row++) {
    if (valueOf(row)) return false;
  }
  return true;
}

/** @param {Metric} metric */
const isHiddenAtFirst = (metric) => metric.raw || isAllZero(metric);

/**
 * Returns the metric's name as it is written in the page's address. Spaces are escaped, because
 * they separate the names there.
 * @param {Metric} metric
 */
const wordFor = ({ name }) => name.replace(/[% ]/g, encodeURIComponent);
const metricsByWord = new Map(profile.metrics.map((metric) => [wordFor(metric), metric]));

/**
 * @param {Use} use
 * @returns {Metric[]}
 */
export function chosenMetrics(use) {
  const names = setting(use);
  if (names !== null) return [...new Set(names.split(" "))].flatMap((word) => metricsByWord.get(word) ?? []);

  const chosen = [];
  for (const metric of profile.metrics) {
    const isPlottedAlready = use === "graphs" && ["frame_time", "cpu_time"].includes(metric.name);
    if (!isPlottedAlready && !isHiddenAtFirst(metric)) chosen.push(metric);
    if (chosen.length === SHOWN_AT_FIRST[use]) break;
  }
  return chosen;
}

/**
 * @param {Use} use
 * @param {Metric} metric
 * @param {boolean} isWanted
 */
export function choose(use, metric, isWanted) {
  const others = chosenMetrics(use).filter((other) => other !== metric);
  change({ [use]: [...others, ...(isWanted ? [metric] : [])].map(wordFor).join(" ") });
  if (!isWanted) return;
  const card = document.getElementById(`choose-${use}`)?.closest("section");
  const [shown] = [...card?.querySelectorAll("th, .graph h4") ?? []]
    .filter((heading) => heading.firstChild?.textContent === metric.name).reverse();
  shown?.scrollIntoView({ block: "nearest", inline: "center" });
}

/**
 * @param {Use} use
 * @param {Metric[]} metrics
 */
function groupedChoices(use, metrics) {
  const frameRows = rowsInRange(frames, chosenRange());
  const chosen = new Set(chosenMetrics(use));
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  for (const metric of metrics) {
    const box = element("input", { type: "checkbox", name: metric.name, checked: chosen.has(metric) });
    box.onchange = () => choose(use, metric, box.checked);
    const group = groups.get(metric.group) ?? element("fieldset", {}, element("legend", {}, metric.group));
    groups.set(metric.group, group);
    group.append(element("label", {}, box,
      element("span", {}, element("b", {}, metric.name), " ", originBadge(metric),
        element("span", { className: "hint" }, metric.description)),
      quantity(meanForFrame(metric, frameRows), metric.unit)));
  }
  return groups.values();
}

/**
 * @param {Metric} metric
 * @param {string} search
 */
function matches(metric, search) {
  const text = [metric.name, metric.display_name, metric.description, metric.group].join(" ").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

/** @param {Use} use */
function openChooser(use) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("chooser"));
  const search = /** @type {HTMLInputElement} */ (byId("counter-search"));
  const showsAll = /** @type {HTMLInputElement} */ (byId("show-hidden"));
  const fill = () => {
    const chosen = new Set(chosenMetrics(use));
    const found = profile.metrics.filter((metric) => matches(metric, search.value));
    const listed = found.filter((metric) => showsAll.checked || chosen.has(metric) || !isHiddenAtFirst(metric));
    const hidden = found.length - listed.length;
    byId("counter-count").textContent = counted(listed.length, "counter")
      + (hidden ? `, and ${hidden} hidden` : "")
      + (listed.length > MOST_LISTED ? `. The first ${MOST_LISTED} are listed: search for the others.` : "");
    byId("choices").replaceChildren(...groupedChoices(use, listed.slice(0, MOST_LISTED)));
  };
  byId("chooser-title").textContent = `Choose ${use}`;
  search.value = "";
  search.oninput = fill;
  showsAll.onchange = fill;
  // Choosing a counter rebuilds the view and replaces the button that opened the dialog, so the
  // button is looked up again by its id.
  dialog.onclose = () => document.getElementById(`choose-${use}`)?.focus({ preventScroll: true });
  fill();
  dialog.showModal();
}

/** @param {Use} use */
export function chooserButton(use) {
  return element("button", { id: `choose-${use}`, onclick: () => openChooser(use) }, `Choose ${use}…`);
}

/**
 * Returns the chosen counters as columns for a table of frames, draws or passes.
 * @param {import("../data/column_table.js").ColumnTable} table
 * @returns {import("./table.js").TableColumn<number>[]}
 */
export function counterColumns(table) {
  return chosenMetrics("columns").map((metric) => ({
    name: metric.name,
    kind: "amount",
    unit: metric.unit,
    meaning: metric.description,
    note: doubtAbout(metric),
    value: table.column(`values.${metric.name}`),
  }));
}
