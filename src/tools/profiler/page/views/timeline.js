// SPDX-License-Identifier: MIT

// The timeline of the chosen frames.

import { rangeText } from "../analysis/range.js";
import { tracksOf } from "../analysis/tracks.js";
import { unlistedRowsHint } from "../cards/rows.js";
import { findMetric, frames } from "../data/profile.js";
import { causeChip } from "../widgets/causes.js";
import { originBadge } from "../widgets/counters.js";
import { addCard, element, hint } from "../widgets/elements.js";
import { Timeline } from "../widgets/timeline.js";

/**
 * The bands of the timeline that was shown last, and the range of frames that they cover. They are
 * kept so that returning to the timeline, as with the Back button, need not compute them again.
 * @type {{range: string, tracks: import("../analysis/track.js").Track[]} | null}
 */
let latest = null;

/** @type {import("../main.js").View} */
export function showTimeline(parent, range) {
  if (latest?.range !== rangeText(range)) latest = { range: rangeText(range), tracks: tracksOf(range) };
  const { tracks } = latest;
  if (!tracks.length) return false;

  const zoomOut = element("button", { id: "zoom-out" }, "Zoom out");
  const card = addCard(parent, "timeline", "Timeline",
    hint("Drag or turn the wheel to zoom, with Shift to pan. Click a slice to open it."), zoomOut);
  const names = new Set(tracks.flatMap(({ usedKinds }) => [...usedKinds].map(({ name }) => name)));
  card.append(element("p", { className: "legend" }, ...[...names].map(causeChip)));
  const timeline = new Timeline(card, tracks);
  zoomOut.onclick = () => timeline.showAll();

  card.append(element("div", {},
    hint("Where slices are too narrow to tell apart, a bar's height is the share of the time that they take."),
    frames.length > 0 && hint(originBadge(findMetric("gpu_time")), "A context's track shows how long the GPU took, "
      + "but not when: a slice starts with its call, or when the one before it ends."),
    unlistedRowsHint()));
  return true;
}
