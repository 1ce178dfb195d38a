// SPDX-License-Identifier: MIT

// The stack samples that write/page_stacks.c put into the page.

import { ColumnTable } from "./column_table.js";

/**
 * @typedef {object} Thread
 * @property {number} id
 * @property {string} name
 * @property {number} first Its first row in `samples`.
 * @property {number} end The row after its last.
 */

/** @type {{threads: Thread[], states: string[], usual_frames: number}} */
export const sampling = JSON.parse(document.querySelector('script[data-name="sampling"]')?.textContent ?? "");

export const functions = new ColumnTable("functions");

/** A tree: each row has a function, and the row of its caller. */
export const stacks = new ColumnTable("stacks");

/** By thread, and within a thread by time. */
export const samples = new ColumnTable("samples");

export const RUNNING = sampling.states.indexOf("running");

/** @param {Thread} thread */
export const threadName = ({ id, name }) => `${name} (${id})`;

/**
 * The source file and line where the profile has them, and otherwise the module.
 * @param {number} row Of `functions`.
 * @returns {string}
 */
export function placeOf(row) {
  const [module, file, line] = ["module", "file", "line"].map((name) => functions.column(name)(row));
  return file ? `${file.split("/").pop()}${line === null ? "" : `:${line}`}` : module;
}
