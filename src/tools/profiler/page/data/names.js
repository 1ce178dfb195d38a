// SPDX-License-Identifier: MIT

// Makes the names that the page shows for a shader program, render pass, debug group or draw,
// whether or not the application gave it a debug label.

import { ALL_FRAMES, rowsInRange } from "../analysis/range.js";
import { scaled } from "../format.js";
import { commands, findKernel, profile, rows } from "./profile.js";

/** @typedef {import("../analysis/totals.js").Subject} Subject */

let namedRange = ALL_FRAMES;
/** @type {Map<Subject, Map<number, number>>} */
const costliestRows = new Map();

/**
 * Sets the range of frames that this file's functions use when they name a shader program or draw.
 * A name contains a label or vertex count, and these can change during a run. So the name is taken
 * from one measurement: the costliest draw call of that program or draw, in the frame of the range
 * in which it cost most.
 * @param {import("../analysis/range.js").Range} range
 */
export function nameAfter(range) {
  namedRange = range;
  costliestRows.clear();
}

/** @param {Subject} subject */
function findCostliestRows(subject) {
  const [idOf, frameOf, costOf] =
    [`${subject}_id`, "frame", `values.${profile.summary.ranked_by}`].map((name) => rows.column(name));
  /**
   * Maps the id of each shader program or draw to one entry for each frame in which it occurs.
   * `sum` is its cost in that frame, and `row` is the index in `rows` of its costliest measurement
   * there.
   * @type {Map<number, {row: number, sum: number}[]>}
   */
  const partsById = new Map();
  for (const row of rowsInRange(rows, namedRange)) {
    const parts = partsById.get(idOf(row)) ?? [];
    const part = parts[parts.length - 1];
    partsById.set(idOf(row), parts);
    if (part && frameOf(part.row) === frameOf(row)) {
      part.sum += costOf(row);
      if ((costOf(row) ?? -1) > (costOf(part.row) ?? -1)) part.row = row;
    } else {
      parts.push({ row, sum: costOf(row) ?? 0 });
    }
  }
  return new Map([...partsById].map(([id, parts]) => [id, parts.reduce((a, b) => (b.sum > a.sum ? b : a)).row]));
}

/**
 * Finds the frame, within the range that nameAfter() set, in which a shader program or draw cost
 * most, and then its costliest measurement in that frame.
 * @param {Subject} subject
 * @param {number} id
 * @returns {((member: string) => any) | null} A function that reads a named field of that
 *   measurement. The result is null if no range is chosen, or if the range has no measurement with
 *   this id.
 */
function costliestRow(subject, id) {
  if (namedRange === ALL_FRAMES) return null;
  if (!costliestRows.has(subject)) costliestRows.set(subject, findCostliestRows(subject));
  const row = costliestRows.get(subject)?.get(id);
  return row === undefined ? null : (member) => rows.column(member)(row);
}

/**
 * @param {number} id
 * @returns {import("./types").Draw}
 */
export function drawInRange(id) {
  const read = costliestRow("draw", id);
  if (!read) return { ...profile.draws[id], ...(namedRange !== ALL_FRAMES && { named_vertices: 0, state: null }) };
  const [vertices, pass, state] = ["named_vertices", "pass_id", "state"].map(read);
  return { ...profile.draws[id], named_vertices: vertices, pass_id: pass, state };
}

/** @param {number} context */
const inContext = (context) => (profile.contexts.length > 1 ? ` (context ${context})` : "");

/** @param {number} id */
function programName(id) {
  const whole = profile.programs[id];
  // A profile with very many shader programs sums the excess in one entry, "(further programs)".
  // That entry's program number is null, and it keeps its name in any range of frames.
  const read = whole.program !== null && costliestRow("program", id);
  const [label, program, context] = read
    ? [read("label"), read("program"), read("context")] : [whole.label, whole.program, whole.context];
  return label || `program ${program}${inContext(context)}`;
}

/** @param {number} id */
function passName(id) {
  const { label, framebuffer, context } = profile.passes[id];
  return label || `${framebuffer ? `framebuffer ${framebuffer}` : "window"}${inContext(context)}`;
}

/** @param {number} id */
function drawName(id) {
  const { call, named_vertices: vertices, program_id: program, pass_id: pass } = drawInRange(id);
  return [
    program === null ? call : programName(program),
    vertices && `${scaled(vertices, "")} vertices`,
    pass !== null && passName(pass),
    program !== null && call,
  ].filter(Boolean).join(" · ");
}

const idsByKey = new Map(profile.programs.map(({ key }, id) => [key, id]));

/** @type {Map<number, number[]>} */
const idsOfNumber = new Map();
profile.programs.forEach(({ program }, id) => idsOfNumber.set(program, [...(idsOfNumber.get(program) ?? []), id]));

/**
 * Finds the index in profile.programs of the shader program that `wanted` refers to. `wanted`
 * describes a compiled shader, or the call that a slow frame is blamed on. Its `key`, a hash of the
 * shader program's code, identifies the program. Older profiles give only the program's number.
 * That can be ambiguous, because contexts may share a program, or use the same number for different
 * programs.
 * @param {{context: number, program: number, label: string | null, key?: string | null}} wanted
 * @returns {number | null} The id, or null unless exactly one program matches.
 */
export function findProgram({ context, program, label, key }) {
  if (key) return idsByKey.get(key) ?? null;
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
 * @param {Subject} subject
 * @param {number | null} id
 */
export const nameOf = (subject, id) => (id === null ? "" : NAMERS[subject](id));

/** @param {number} row */
export function rowName(row) {
  if (profile.per === "pass") return nameOf("pass", rows.column("pass_id")(row));
  return rows.column("label")(row) || nameOf("program", rows.column("program_id")(row)) || rows.column("call")(row);
}

/** @param {number} row */
export const commandName = (row) => commands.column("label")(row) ?? commands.column("call")(row);

/** @type {Map<string | undefined, number>} */
const kernelsOfName = new Map();
for (const { name } of profile.queued?.kernels ?? []) kernelsOfName.set(name, (kernelsOfName.get(name) ?? 0) + 1);

/**
 * Returns a kernel's name. If several kernels have that name, the number of the kernel's program is
 * added.
 * @param {number} id
 */
export function kernelName(id) {
  const { name, program } = findKernel(id) ?? {};
  return kernelsOfName.get(name) === 1 ? String(name) : `${name} (program ${program})`;
}
