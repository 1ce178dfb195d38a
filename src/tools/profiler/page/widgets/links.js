// SPDX-License-Identifier: MIT

// Links to frames, programs, passes, debug groups, draws and the timeline.

import { nameOf } from "../data/names.js";
import { link } from "./elements.js";

/** @param {number | null} frame */
export const frameLink = (frame) => frame !== null && link({ view: "frame", id: frame }, String(frame));

/**
 * @param {import("../analysis/totals.js").Subject} subject
 * @param {number | null} id
 */
export const subjectLink = (subject, id) => id !== null && link({ view: subject, id }, nameOf(subject, id));

/**
 * A link that shows an interval in the timeline, with a margin on both sides.
 * @param {number} start
 * @param {number} duration
 */
export function timelineLink(start, duration) {
  const time = [start - duration / 4, start + duration * 1.25].map(Math.round).join("-");
  return link({ view: "timeline", frames: null, time }, "Show in the timeline");
}
