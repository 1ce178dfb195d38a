// SPDX-License-Identifier: MIT

// Links to frames, programs, passes, debug groups and draws.

import { nameOf } from "../data/names.js";
import { link } from "./elements.js";

/** @param {number | null} frame */
export const frameLink = (frame) => frame !== null && link({ view: "frame", id: frame }, String(frame));

/**
 * @param {import("../analysis/totals.js").Subject} subject
 * @param {number | null} id
 */
export const subjectLink = (subject, id) => id !== null && link({ view: subject, id }, nameOf(subject, id));
