// SPDX-License-Identifier: MIT

// The stack samples that write/page_stacks.c put into the page.

import { ColumnTable } from "./column_table.js";

/**
 * @typedef {object} Thread
 * @property {number} id
 * @property {string} name
 * @property {number} first The index of the thread's first entry in the table `samples`.
 * @property {number} end The index after its last entry.
 */

/** @type {{threads: Thread[], states: string[], usual_frames: number}} */
export const sampling = JSON.parse(document.querySelector('script[data-name="sampling"]')?.textContent ?? "");

export const functions = new ColumnTable("functions");

/** The tree of sampled call stacks. Each entry has a function, and the index of its caller's entry. */
export const stacks = new ColumnTable("stacks");

/** The stack samples, sorted by thread, and within a thread by time. */
export const samples = new ColumnTable("samples");

export const RUNNING = sampling.states.indexOf("running");

/** @param {Thread} thread */
export const threadName = ({ id, name }) => `${name} (${id})`;

/**
 * Returns a function's source file and line if the profile has them, and otherwise its executable
 * or library.
 * @param {number} row An index into the table `functions`.
 * @returns {string}
 */
export function placeOf(row) {
  const [module, file, line] = ["module", "file", "line"].map((name) => functions.column(name)(row));
  return file ? `${file.split("/").pop()}${line === null ? "" : `:${line}`}` : module;
}
