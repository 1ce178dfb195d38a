// SPDX-License-Identifier: MIT

// The table that lists every counter with its value and its meaning.

import { profile } from "../data/profile.js";
import { originBadge } from "../widgets/counters.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../data/types").Metric} Metric */

/**
 * @param {HTMLElement} card
 * @param {import("../widgets/table.js").TableColumn<Metric>[]} valueColumns
 */
export function addCounterTable(card, valueColumns) {
  addTable(card, profile.metrics, [
    { name: "counter", kind: "text", value: (metric) => metric.name },
    { name: "display name", kind: "text", value: ({ name, display_name: shown }) => (shown === name ? null : shown) },
    ...valueColumns,
    {
      name: "origin",
      kind: "text",
      value: (metric) => metric.origin,
      cell: (metric) => originBadge(metric) || metric.origin,
    },
    { name: "group", kind: "text", value: (metric) => metric.group },
    { name: "from", kind: "text", value: (metric) => metric.providers.join(", ") },
    { name: "meaning", kind: "prose", value: (metric) => metric.description },
  ], { search: true });
}
