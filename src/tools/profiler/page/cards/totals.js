// SPDX-License-Identifier: MIT

// The tables that sum the measured costs by shader program, draw, render pass and debug group.

import { totalsBy } from "../analysis/totals.js";
import { nameOf } from "../data/names.js";
import { costUnit, findMetric, profile } from "../data/profile.js";
import { originBadge } from "../widgets/counters.js";
import { addCard, addColumns, element, hint, missingBadge, quantity, shareBar } from "../widgets/elements.js";
import { frameLink, subjectLink } from "../widgets/links.js";
import { addTable } from "../widgets/table.js";

/** @typedef {import("../analysis/totals.js").Subject} Subject */

/** @type {Record<Subject, string>} */
const TITLES = { program: "Shader programs", draw: "Draws", pass: "Passes", group: "Debug groups" };

const PAGE_LENGTH = 10;

/**
 * @param {import("../analysis/totals.js").Total | undefined} total
 * @param {number} wholeCost
 */
export const shareOf = (total, wholeCost) => shareBar((total?.total ?? NaN) / wholeCost);

/** @param {import("../analysis/totals.js").Total} total */
export const costOf = ({ total, missing, count }) =>
  element("span", {}, missingBadge(missing, count, "rows"), quantity(total, costUnit));

/**
 * Adds one table of summed costs for each way of grouping in `subjects`, such as by shader program
 * or by render pass. `costRows` has the indexes in the table `costs` of the measurements to add up.
 * A table that would be empty is left out.
 * @param {HTMLElement} parent
 * @param {Subject[]} subjects
 * @param {number[]} costRows
 * @param {number} wholeCost The cost that counts as 100%.
 */
export function addTotals(parent, subjects, costRows, wholeCost) {
  const columns = addColumns(parent);
  const rankedBy = profile.summary.ranked_by;
  for (const subject of subjects) {
    const totals = totalsBy(subject, costRows);
    if (!totals.length) continue;
    const card = addCard(columns, `by-${subject}`, TITLES[subject],
      hint(`by ${rankedBy} `, originBadge(findMetric(rankedBy))));
    addTable(card, totals, [
      {
        name: subject,
        kind: "text",
        value: ({ id }) => nameOf(subject, id),
        cell: ({ id }) => subjectLink(subject, id),
      },
      { name: "share", kind: "amount", value: ({ total }) => total, cell: (total) => shareOf(total, wholeCost) },
      { name: "total", kind: "amount", value: ({ total }) => total, cell: costOf },
      { name: "count", kind: "amount", value: ({ count }) => count },
      {
        name: "worst",
        kind: "index",
        meaning: "The frame in which it cost most",
        value: ({ worstFrame }) => worstFrame,
        cell: ({ worstFrame }) => frameLink(worstFrame),
      },
    ], { sort: "-share", pageLength: PAGE_LENGTH, search: totals.length > PAGE_LENGTH });
  }
}
