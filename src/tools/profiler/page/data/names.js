// SPDX-License-Identifier: MIT

// What the page calls a program, pass, debug group or draw, with or without a label.

import { scaled } from "../format.js";
import { profile } from "./profile.js";

/** @param {number} context */
const inContext = (context) => (profile.contexts.length > 1 ? ` (context ${context})` : "");

/** @param {number} id */
function programName(id) {
  const { label, program, context } = profile.programs[id];
  return label || `program ${program}${inContext(context)}`;
}

/** @param {number} id */
function passName(id) {
  const { label, framebuffer, context } = profile.passes[id];
  return label || `${framebuffer ? `framebuffer ${framebuffer}` : "window"}${inContext(context)}`;
}

/** @param {number} id */
function drawName(id) {
  const { call, named_vertices: vertices, program_id: program, pass_id: pass } = profile.draws[id];
  return [
    program === null ? call : programName(program),
    vertices && `${scaled(vertices, "")} vertices`,
    pass !== null && passName(pass),
    program !== null && call,
  ].filter(Boolean).join(" · ");
}

/** @type {Map<number, number[]>} */
const idsOfNumber = new Map();
profile.programs.forEach(({ program }, id) => idsOfNumber.set(program, [...(idsOfNumber.get(program) ?? []), id]));

/**
 * The id of a program that a culprit or the compiler names by its number. Contexts
 * may share a program, or use one number for several.
 * @param {{context: number, program: number, label: string | null}} wanted
 * @returns {number | null} Null unless one program is surely meant.
 */
export function findProgram({ context, program, label }) {
  const candidates = (idsOfNumber.get(program) ?? []).filter((id) => !label || profile.programs[id].label === label);
  const own = candidates.filter((id) => profile.programs[id].context === context);
  return [own, candidates].find((ids) => ids.length === 1)?.[0] ?? null;
}

const NAMERS = {
  program: programName,
  pass: passName,
  group: (/** @type {number} */ id) => profile.groups[id].group,
  draw: drawName,
};

/**
 * @param {import("../analysis/totals.js").Subject} subject
 * @param {number | null} id
 */
export const nameOf = (subject, id) => (id === null ? "" : NAMERS[subject](id));
