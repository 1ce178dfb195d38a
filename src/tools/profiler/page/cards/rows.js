// SPDX-License-Identifier: MIT

// The table that lists each measured draw or render pass on a line of its own.

import { nameOf, rowName } from "../data/names.js";
import { costs, profile, rows } from "../data/profile.js";
import { whole } from "../format.js";
import { chooserButton, counterColumns } from "../widgets/counters.js";
import { addCard, hint, link } from "../widgets/elements.js";
import { frameLink, subjectLink } from "../widgets/links.js";
import { addTable, columnsWithValues } from "../widgets/table.js";

/** @typedef {import("../widgets/table.js").TableColumn<number>} RowColumn */

export const ROWS_TITLE = profile.per === "pass" ? "Passes" : "Draws";

export const unlistedRowsHint = () => profile.per !== "frame" && rows.length < costs.length
  && hint(`This page has only the ${whole(rows.length)} costliest of ${whole(costs.length)} rows. `
    + "Its totals count them all, and a .csv or .json file holds them all.");

/**
 * @param {import("../analysis/totals.js").Subject} subject
 * @returns {[string, RowColumn]}
 */
function subjectColumn(subject) {
  const idOf = rows.column(`${subject}_id`);
  return [`${subject}_id`, {
    name: subject,
    kind: "text",
    value: (row) => nameOf(subject, idOf(row)),
    cell: (row) => subjectLink(subject, idOf(row)),
  }];
}

/**
 * @param {string} member
 * @param {RowColumn["kind"]} kind
 * @returns {[string, RowColumn]}
 */
const memberColumn = (member, kind) => [member, { name: member, kind, value: rows.column(member) }];

/** @returns {RowColumn[]} */
function rowColumns() {
  const frameOf = rows.column("frame");
  const isDraw = profile.per === "draw";
  return [
    { name: "name", kind: "text", value: rowName, cell: (row) => link({ view: "row", id: row }, rowName(row)) },
    { name: "frame", kind: "index", value: frameOf, cell: (row) => frameLink(frameOf(row)) },
    ...columnsWithValues(rows, [
      ...(isDraw ? [memberColumn("draw", "index"), subjectColumn("pass")]
        : [memberColumn("pass", "index"), memberColumn("draws", "amount")]),
      subjectColumn("group"),
      memberColumn("call_number", "index"),
    ]),
    ...counterColumns(rows),
    ...columnsWithValues(rows, [
      memberColumn("bottleneck", "text"),
      memberColumn("call", "text"),
      ...(profile.contexts.length > 1 ? [memberColumn("context", "index")] : []),
      memberColumn("status", "text"),
    ]),
  ];
}

/**
 * @param {HTMLElement} parent
 * @param {number[]} shownRows
 */
export function addRowTable(parent, shownRows) {
  if (profile.per === "frame") return;
  const card = addCard(parent, "rows", profile.per === "pass" ? "Each pass" : "Each draw", chooserButton("columns"));
  card.append(unlistedRowsHint() || "");
  addTable(card, shownRows, rowColumns(), { sort: `-${profile.summary.ranked_by}`, search: true });
}
