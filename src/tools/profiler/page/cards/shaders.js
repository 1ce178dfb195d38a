// SPDX-License-Identifier: MIT

// A program's source, and what the driver made of it.

import { findProgram } from "../data/names.js";
import { profile } from "../data/profile.js";
import { addCard, addSourceCode, element, hint } from "../widgets/elements.js";
import { subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../data/types").Shader} Shader */

export const noSourceHint = () => hint(profile.sources_left_out
  ? "--no-sources left the source out." : "The profile has no source for this program, as with a binary.");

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
    card.append(hint("No sizes: they come from the compiler's debug messages, and the driver sent none. Not every "
      + "driver does, and a shader that it takes from its cache is not compiled."));
    return;
  }
  if (shaders.some(({ instructions }) => instructions === null)) {
    card.append(hint("A row has no size if the driver's message is not in the form of Intel's compilers. "
      + "The message itself may tell it."));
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
