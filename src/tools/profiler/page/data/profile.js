// SPDX-License-Identifier: MIT

// The profile that write/html.c put into the page.

import { ColumnTable } from "./column_table.js";

/** @type {import("./types").Profile} */
export const profile = JSON.parse(document.querySelector('script[data-name="profile"]')?.textContent ?? "");

/** One entry for each frame, with the members that "frames" has in a JSON profile. */
export const frames = new ColumnTable("frames");

/**
 * One entry for each measured render pass or draw. For a huge profile, the page has only the
 * costliest.
 */
export const rows = new ColumnTable("rows");

/**
 * The start, duration, thread and context of each frame that was measured whole, and not by draw or
 * pass. The timeline shows these frames in place of their draws.
 */
export const wholes = new ColumnTable("wholes");

/**
 * The frame, status and cost of every measured draw or pass, even in a huge profile, with the ids
 * of its shader program, pass, debug group and draw.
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
