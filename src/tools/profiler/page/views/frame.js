// SPDX-License-Identifier: MIT

// The view of one frame: what its time is blamed on, and the work in it.

import { rowsInRange } from "../analysis/range.js";
import { periodOfFrame, usualFramesBefore } from "../analysis/samples.js";
import { totalCost } from "../analysis/totals.js";
import { CAUSES } from "../analysis/verdict.js";
import { causeOfFrame } from "../cards/frames.js";
import { addFlameGraph } from "../cards/functions.js";
import { addCommandTable } from "../cards/queues.js";
import { addRowTable } from "../cards/rows.js";
import { addTotals } from "../cards/totals.js";
import { addFlags, advice, verdictOn } from "../cards/verdict.js";
import { findProgram, nameAfter } from "../data/names.js";
import { commands, costs, findMetric, frames, profile, rows } from "../data/profile.js";
import { inWords } from "../format.js";
import { causeBar } from "../widgets/causes.js";
import { originBadge } from "../widgets/counters.js";
import { addCard, addColumns, addTitle, element, facts, hint, link, list, quantity } from "../widgets/elements.js";
import { subjectLink, timelineLink } from "../widgets/links.js";

/** @param {(member: string) => any} read */
function culprit(read) {
  const program = findProgram({
    context: read("context"), program: read("culprit.program"), label: read("culprit.label"), key: read("culprit.key"),
  });
  const file = read("culprit.file");
  return read("culprit.text") && element("div", { id: "culprit" },
    element("p", {}, element("b", {}, "Culprit: "), read("culprit.text")),
    facts([
      ["Program", subjectLink("program", program)],
      ["Call number", read("culprit.call_number")?.toString()],
      ["Function", read("culprit.function")],
      ["Source", file && [file.split("/").pop(), read("culprit.line")].filter(Boolean).join(":")],
      ["Module", read("culprit.module")],
      ["Thread", read("culprit.thread_name") && `${read("culprit.thread_name")} (${read("culprit.thread")})`],
      ["Called from", read("culprit.callers")?.join(" ← ")],
      ["The wait may have been for", read("culprit.candidates")?.join("\n")],
    ]));
}

/**
 * @param {HTMLElement} parent
 * @param {number} row
 */
function addTimes(parent, row) {
  const read = (/** @type {string} */ member) => frames.column(member)(row);
  const verdict = verdictOn({ first: read("frame"), last: read("frame") });
  addCard(parent, "frame", "Verdict").append(element("div", {},
    facts([
      ["Held back by", profile.rules.sides[read("cause")]],
      ["Cause", causeOfFrame(row)],
      ["Net time", quantity(read("rank_ns"), "ns")],
      ["Swap to swap", quantity(read("frame_time_ns"), "ns")],
      ["GPU time", element("span", {}, quantity(read("values.gpu_time"), "ns"), originBadge(findMetric("gpu_time")))],
      ["Draws", quantity(read("draws"))],
      ["Contexts", read("contexts") > 1 && quantity(read("contexts"))],
      ["Status", read("status") !== "exact" && read("status")],
    ]),
    culprit(read),
    advice({ ...verdict, cause: read("cause") }),
    ...verdict.notes.map(({ text, caution }) => caution && element("p", { className: "caution" }, text)),
    causeBar(Object.fromEntries(CAUSES.map((cause) => [cause, read(`cause_ns.${cause}`)]))),
    list(verdict.notes.map(({ text, caution }) => !caution && text), "figures"),
    hint(profile.rules.times_note)));

  if (read("time_ns.program") === null) return;
  addCard(parent, "thread", "The program's thread").append(facts([
    ...frames.names().filter((name) => name.startsWith("time_ns.")).sort((a, b) => read(b) - read(a)).map((name) =>
      /** @type {[string, Node]} */ ([inWords(name.split(".")[1]), quantity(read(name), "ns")])),
    ["uploaded", quantity(read("upload_bytes"), "bytes")],
    ["read back", quantity(read("readback_bytes"), "bytes")],
  ]), hint("These are the times as measured. The verdict divides \"program\" and \"sleep\" further, "
    + "by what the stack samples show."));
}

/**
 * @param {number} row
 * @param {string} id "earlier" or "later". It becomes the link's id. Following the link redraws the
 *   view, after which the keyboard focus returns to the element that has the same id.
 */
function neighbourLink(row, id) {
  if (row < 0 || row >= frames.length) return null;
  const frame = frames.column("frame")(row);
  const text = id === "earlier" ? `← Frame ${frame}` : `Frame ${frame} →`;
  return Object.assign(link({ view: "frame", id: frame }, text), { id });
}

/** @type {import("../main.js").View} */
export function showFrame(parent, _, id) {
  const range = { first: Number(id), last: Number(id) };
  const [row] = rowsInRange(frames, range);
  if (row === undefined) return false;

  const read = (/** @type {string} */ member) => frames.column(member)(row);
  nameAfter(range);
  addTitle(parent, "Frame", id, timelineLink(read("start_ns"), read("frame_time_ns") ?? read("values.cpu_time")),
    neighbourLink(row - 1, "earlier"), neighbourLink(row + 1, "later"));
  addTimes(addColumns(parent), row);
  addFlameGraph(parent, periodOfFrame(row), read("hitch") ? usualFramesBefore(row).map(periodOfFrame) : []);
  const costRows = rowsInRange(costs, range);
  addFlags(parent, costRows);
  addTotals(parent, ["program", "pass"], costRows, totalCost(costRows));
  if (!costRows.length && read("draws") > 0 && read("status") !== "incomplete") {
    addCard(parent, "skipped", "No rows").append(
      hint(`--every skipped this frame: it was measured whole, not by ${profile.per}.`));
  } else {
    addRowTable(parent, rowsInRange(rows, range));
  }
  if (profile.queued) addCommandTable(parent, rowsInRange(commands, range));
  return true;
}
