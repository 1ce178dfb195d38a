// SPDX-License-Identifier: MIT

// Shows a draw's state, such as its render target and textures, and how --explain divided its time
// among geometry, sampling and fragment shading.

import { profile } from "../data/profile.js";
import { inWords } from "../format.js";
import { addCard, facts, hint, shareBar } from "../widgets/elements.js";

/**
 * @param {unknown} value A part of a draw's state, such as its render target or its textures.
 * @returns {string}
 */
function describe(value) {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return value.map(describe).join(typeof value[0] === "number" ? ", " : "\n") || "none";
  if (value === null || typeof value !== "object") return String(value ?? "unknown");
  const { width, height, ...others } = /** @type {Record<string, unknown>} */ (value);
  const details = Object.entries(others).filter(([name, detail]) => detail || name === "unit")
    .map(([name, detail]) => `${inWords(name)} ${describe(detail)}`);
  return [...(width ? [`${width} × ${height}`] : []), ...details].join(", ");
}

/**
 * @param {HTMLElement} parent
 * @param {number | null} state An index into the profile's states.
 */
export function addState(parent, state) {
  if (state === null) return;
  addCard(parent, "state", "State").append(
    facts(Object.entries(profile.states[state]).map(([name, value]) => [inWords(name), describe(value)])));
}

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Draw["experiment"]} experiment
 */
export function addExperiment(parent, experiment) {
  if (!experiment) return;
  addCard(parent, "experiment", "Its time, by experiment").append("left_out" in experiment
    ? hint(`Left out: ${experiment.left_out}`)
    : facts([
      ["Geometry", shareBar(experiment.geometry)],
      ["Sampler", shareBar(experiment.sampler)],
      ["Fragment", shareBar(experiment.fragment)],
      ["Applies to this share of its cost", experiment.speaks_for !== null && shareBar(experiment.speaks_for)],
    ]));
}
