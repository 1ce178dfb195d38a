// SPDX-License-Identifier: MIT

// A shader program's source, and the statistics of its compiled shaders.

import { findProgram } from "../data/names.js";
import { profile } from "../data/profile.js";
import { addCard, addSourceCode, element, hint } from "../widgets/elements.js";
import { subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../data/types").Shader} Shader */

export const noSourceHint = () => hint(profile.sources_left_out
  ? "--no-sources left the source out." : "The profile has no source for this program. It may be a binary.");

/**
 * @param {HTMLElement} parent
 * @param {import("../data/types").Program} program
 */
export function addSources(parent, { sources }) {
  const card = addCard(parent, "sources", "Source");
  if (!sources.length) card.append(noSourceHint());
  for (const { stage, text } of sources) {
    addSourceCode(card.appendChild(element("details", { open: true }, element("summary", {}, stage))), text);
  }
}

/**
 * @param {HTMLElement} parent
 * @param {Shader[]} shaders
 */
export function addCompiledShaders(parent, shaders) {
  const card = addCard(parent, "shaders", "As the driver compiled them");
  if (!shaders.length) {
    card.append(hint("The driver's compiler reported no statistics. Not every driver reports them, "
      + "and none does for a shader that it takes from its cache."));
    return;
  }
  if (shaders.some(({ instructions }) => instructions === null)) {
    card.append(hint("Statistics are read only from the messages of Intel's compilers. "
      + "For other drivers, read the message itself."));
  }
  const nameOf = (/** @type {Shader} */ shader) => shader.label || `program ${shader.program}`;
  addTable(card, shaders, [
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
