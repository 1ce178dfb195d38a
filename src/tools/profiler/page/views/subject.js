// SPDX-License-Identifier: MIT

// The view of one shader program, render pass, debug group or draw, over the chosen frames.

import { rowsInRange } from "../analysis/range.js";
import { totalCost, totalsBy } from "../analysis/totals.js";
import { addExperiment, addState } from "../cards/draw_state.js";
import { addRowTable } from "../cards/rows.js";
import { addCompiledShaders, addSources } from "../cards/shaders.js";
import { addTotals, costOf, shareOf } from "../cards/totals.js";
import { addFlags } from "../cards/verdict.js";
import { drawInRange, findProgram, nameOf } from "../data/names.js";
import { costUnit, costs, findMetric, frames, profile, rows } from "../data/profile.js";
import { originBadge } from "../widgets/counters.js";
import { addCard, addColumns, addTitle, facts, hint, quantity } from "../widgets/elements.js";
import { addGraph } from "../widgets/graph.js";
import { frameLink, subjectLink } from "../widgets/links.js";

/** @typedef {import("../analysis/totals.js").Subject} Subject */

/**
 * @param {HTMLElement} parent
 * @param {number} id
 */
function addProgramDetails(parent, id) {
  addSources(parent, profile.programs[id]);
  addCompiledShaders(parent, profile.shaders.filter((shader) => findProgram(shader) === id));
}

/**
 * @param {HTMLElement} parent
 * @param {number} id
 */
function addDrawDetails(parent, id) {
  const draw = drawInRange(id);
  const columns = addColumns(parent);
  addCard(columns, "draw", "Belongs to").append(facts([
    ["Program", subjectLink("program", draw.program_id)],
    ["Pass", subjectLink("pass", draw.pass_id)],
    ["Debug group", subjectLink("group", draw.group_id)],
  ]));
  addState(columns, draw.state);
  addExperiment(columns, draw.experiment);
}

/**
 * @type {Record<Subject, {title: string, items: unknown[], parts: Subject[], addDetails?: typeof addDrawDetails}>}
 */
const SUBJECTS = {
  program: { title: "Shader program", items: profile.programs, parts: ["draw", "pass"], addDetails: addProgramDetails },
  pass: { title: "Pass", items: profile.passes, parts: ["program", "draw"] },
  group: { title: "Debug group", items: profile.groups, parts: ["program", "draw"] },
  draw: { title: "Draw", items: profile.draws, parts: [], addDetails: addDrawDetails },
};

/**
 * @param {HTMLElement} parent
 * @param {import("../analysis/totals.js").Total | undefined} total
 * @param {{frameRows: number[], wholeCost: number}} scope
 */
function addCost(parent, total, { frameRows, wholeCost }) {
  const name = profile.summary.ranked_by;
  const card = addCard(parent, "cost", `Its ${name}`, originBadge(findMetric(name)));
  if (!total) {
    card.append(hint("It has no rows in these frames."));
    return;
  }
  card.append(facts([
    ["Share", shareOf(total, wholeCost)],
    ["Total", costOf(total)],
    ["Count", quantity(total.count)],
    ["Mean for a frame", quantity(total.mean, costUnit)],
    ["Worst frame", frameLink(total.worstFrame)],
  ]));
  const partOf = (/** @type {number} */ row) => total.byFrame.get(frames.column("frame")(row));
  addGraph(card, frameRows, [{ name, color: "--counter", value: (row) => partOf(row)?.cost ?? null }],
    { name, unit: costUnit }, (row) => Boolean(partOf(row)?.missing));
}

/**
 * @param {Subject} subject
 * @returns {import("../main.js").View}
 */
export const subjectView = (subject) => (parent, range, idText) => {
  const { title, items, parts, addDetails } = SUBJECTS[subject];
  const id = Number(idText);
  if (!items[id]) return false;

  const ownRowsOf = (/** @type {typeof rows} */ table, /** @type {number[]} */ tableRows) => {
    const idOf = table.column(`${subject}_id`);
    return tableRows.filter((row) => idOf(row) === id);
  };
  const costRows = rowsInRange(costs, range);
  const ownRows = ownRowsOf(costs, costRows);
  const wholeCost = totalCost(costRows);

  addTitle(parent, title, nameOf(subject, id));
  addCost(parent, totalsBy(subject, ownRows)[0], { frameRows: rowsInRange(frames, range), wholeCost });
  addFlags(parent, ownRows);
  addDetails?.(parent, id);
  addTotals(parent, parts, ownRows, wholeCost);
  addRowTable(parent, ownRowsOf(rows, rowsInRange(rows, range)));
  return true;
};
