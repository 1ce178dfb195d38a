// SPDX-License-Identifier: MIT

// A program's source, and what the driver made of it.

import { findProgram } from "../data/names.js";
import { addCard, element, hint, sourceCode } from "../widgets/elements.js";
import { subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../data/types").Shader} Shader */

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Program} program
 */
export function addSources(parent, { sources }) {
  const card = addCard(parent, "sources", "Source");
  if (!sources.length) card.append(hint("The profile has no source for this program."));
  for (const { stage, text } of sources) {
    card.append(element("details", { open: true }, element("summary", {}, stage), sourceCode(text)));
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Shader[]} shaders
 */
export function addCompiledShaders(parent, shaders) {
  if (!shaders.length) return;
  const nameOf = (/** @type {Shader} */ shader) => shader.label || `program ${shader.program}`;
  addTable(addCard(parent, "shaders", "As the driver compiled them"), shaders, [
    {
      name: "program",
      kind: "text",
      value: nameOf,
      cell: (shader) => subjectLink("program", findProgram(shader)) || nameOf(shader),
    },
    { name: "stage", kind: "text", value: (shader) => shader.stage },
    { name: "SIMD width", kind: "amount", value: (shader) => shader.simd_width },
    { name: "instructions", kind: "amount", value: (shader) => shader.instructions },
    { name: "spills", kind: "amount", value: (shader) => shader.spills },
    { name: "fills", kind: "amount", value: (shader) => shader.fills },
    { name: "message", kind: "prose", value: (shader) => shader.message },
  ], { sort: "-instructions", search: shaders.length > 10 });
}
