// SPDX-License-Identifier: MIT

// The profile that write/html.c put into the page.

import { ColumnTable } from "./column_table.js";

/** @type {import("./types").Profile} */
export const profile = JSON.parse(document.querySelector('script[data-name="profile"]')?.textContent ?? "");

/**
 * A table with one entry for each frame. Its columns are the fields that the list "frames" has in a
 * profile's .json file.
 */
export const frames = new ColumnTable("frames");

/**
 * One entry for each measured render pass or draw. For a huge profile, the table has only the
 * costliest of them.
 */
export const rows = new ColumnTable("rows");

/**
 * The start, duration, thread and context of each frame that was measured as one unit, and not draw
 * by draw or pass by pass. Such a frame has no draws to show, so the timeline shows one bar for the
 * whole frame instead.
 */
export const wholes = new ColumnTable("wholes");

/**
 * A table with the frame, status and cost (usually the GPU time) of every measured draw or pass.
 * Unlike `rows`, it is complete even for a huge profile. Each entry also has the ids of its shader
 * program, pass, debug group and draw, by which the costs are added up.
 */
export const costs = new ColumnTable("costs");

/**
 * Each frame's times and counts, which the page adds up to find what limits a range of frames. A
 * frame may have one entry for its rendering and another for its command queues.
 */
export const sums = new ColumnTable("sums");

/** The commands of the queues, such as kernels and transfers. */
export const commands = new ColumnTable("commands");

/** The intervals in which a compute device ran no command, and what the program did meanwhile. */
export const idle = new ColumnTable("idle");

const metricsByName = new Map(profile.metrics.map((metric) => [metric.name, metric]));

/** @param {string} name */
export const findMetric = (name) => metricsByName.get(name);

const kernelsById = new Map(profile.queued?.kernels.map((kernel) => [kernel.id, kernel]));

/** @param {number} id */
export const findKernel = (id) => kernelsById.get(id);

/** The unit of the metric by which programs, passes and draws are ranked. */
export const costUnit = findMetric(profile.summary.ranked_by)?.unit ?? "";
