// SPDX-License-Identifier: MIT

// The profile that write/html.c put into the page.

import { ColumnTable } from "./column_table.js";

/** @type {import("./types").Profile} */
export const profile = JSON.parse(document.querySelector('script[data-name="profile"]')?.textContent ?? "");

/** The JSON's frames. */
export const frames = new ColumnTable("frames");

/** The JSON's passes or draws. Of a huge profile, only the costliest. */
export const rows = new ColumnTable("rows");

/** What was measured as one frame, and so is not among those rows: its place on the timeline. */
export const wholes = new ColumnTable("wholes");

/** For every measured row, even of a huge profile: its frame, status, cost and ids. */
export const costs = new ColumnTable("costs");

/** What each frame adds to the verdicts. A frame may have a row for each verdict. */
export const sums = new ColumnTable("sums");

/** The JSON's rows of the queues. */
export const commands = new ColumnTable("commands");

/** When each device ran nothing, and what went on meanwhile. */
export const idle = new ColumnTable("idle");

const metricsByName = new Map(profile.metrics.map((metric) => [metric.name, metric]));

/** @param {string} name */
export const findMetric = (name) => metricsByName.get(name);

const kernelsById = new Map(profile.queued?.kernels.map((kernel) => [kernel.id, kernel]));

/** @param {number} id */
export const findKernel = (id) => kernelsById.get(id);

/** The unit of the metric by which programs, passes and draws are ranked. */
export const costUnit = findMetric(profile.summary.ranked_by)?.unit ?? "";
