// SPDX-License-Identifier: MIT

// A sortable table, made with the library DataTables. It uses the library's server-side mode, which
// asks this code for one page of rows at a time. The normal mode makes objects for every row, which
// is too slow for a large profile.

import { record, setting } from "../address.js";
import { element, quantity } from "./elements.js";
import { keepForView } from "./lifetime.js";
import { matching } from "./search.js";

/**
 * @template Item
 * @typedef {object} TableColumn
 * @property {string} name
 * @property {"text" | "prose" | "index" | "amount"} kind Both "text" and "prose" hold strings, but only "prose" wraps.
 *   An "index" is a number that names something, such as a frame. An "amount" is shown with its unit, and is sorted
 *   largest first.
 * @property {(item: Item) => any} value What is sorted and searched: a string, a number or null.
 * @property {(item: Item) => import("./elements.js").Child} [cell] What is shown, if not the value.
 * @property {string} [unit]
 * @property {string} [meaning]
 * @property {string} [note] Small text under the column's name.
 */

/**
 * The request in which the library DataTables asks for one page of a table's rows.
 * @typedef {object} PageRequest
 * @property {number} draw
 * @property {number} start
 * @property {number} length
 * @property {{value: string}} search
 * @property {{column: number, dir: string}[]} order
 */

/** @param {{kind: string}} column */
const isText = (column) => column.kind === "text" || column.kind === "prose";

/**
 * Returns the items sorted by the column. Items without a value go last in both directions, and
 * equal ones keep their order.
 * @template Item
 * @param {Item[]} items
 * @param {TableColumn<Item>} column
 * @param {boolean} descending
 */
function sorted(items, column, descending) {
  let values = items.map(column.value);
  if (isText(column)) {
    const texts = [...new Set(values)].filter(Boolean).sort(new Intl.Collator("en", { numeric: true }).compare);
    const ranks = new Map(texts.map((text, rank) => [text, rank]));
    values = values.map((text) => ranks.get(text) ?? null);
  }
  const keys = new Float64Array(values.map((value) => {
    if (value === null || Number.isNaN(value)) return Number.MAX_VALUE;
    return descending ? -value : value;
  }));
  return items.map((_, at) => at).sort((a, b) => keys[a] - keys[b]).map((at) => items[at]);
}

/**
 * @template Item
 * @param {TableColumn<Item>} column
 * @param {Item} item
 */
function cellContent(column, item) {
  if (column.cell) return column.cell(item) || "";
  const value = column.value(item);
  if (column.kind === "amount") return quantity(value, column.unit);
  return element("span", column.kind === "text" ? { title: value ?? "" } : {}, String(value ?? ""));
}

/**
 * Returns those of `columns` that are worth showing, because some row of the profile's data in
 * `table` has a value for them.
 * @param {import("../data/column_table.js").ColumnTable} table
 * @param {[string, TableColumn<number>][]} columns Pairs of the name of a data column in `table`
 *   and the definition of the displayed column that shows it.
 */
export function columnsWithValues(table, columns) {
  return columns.filter(([member]) => table.has(member)).map(([, column]) => column);
}

/**
 * Adds a sortable, paged table to `card`, a section of the page. The first column stays in sight
 * while the others scroll. The order, the search and the page number are kept in the browser's
 * address, under the section's id.
 * @template Item
 * @param {HTMLElement} card
 * @param {Item[]} items
 * @param {TableColumn<Item>[]} columns
 * @param {{sort?: string, pageLength?: number, search?: boolean}} options
 *   sort is a column's name, with "-" in front for descending order.
 */
export function addTable(card, items, columns, { sort = "", pageLength = 25, search = false } = {}) {
  const [sortKey, searchKey, pageKey] = ["sort", "search", "page"].map((name) => `${card.id}.${name}`);
  const orderOf = (/** @type {string | null} */ text) => {
    const at = columns.findIndex((column) => column.name === text?.replace(/^-/, ""));
    return at < 0 ? null : [[at, text?.startsWith("-") ? "desc" : "asc"]];
  };

  /** @type {{sort: string | null, search: string | null, inOrder: Item[], found: Item[]}} */
  const shown = { sort: null, search: null, inOrder: items, found: items };

  /**
   * @param {PageRequest} request
   * @param {(page: object) => void} reply
   */
  function servePage({ draw, start, length, order: [order], search: { value: wanted } }, reply) {
    const descending = order?.dir === "desc";
    const sortText = order ? (descending ? "-" : "") + columns[order.column].name : "";
    const isNewOrder = sortText !== shown.sort;
    if (isNewOrder && order) shown.inOrder = sorted(items, columns[order.column], descending);
    if (isNewOrder || wanted !== shown.search) shown.found = matching(shown.inOrder, columns, wanted);

    if (shown.sort !== null) {
      // While the user goes on typing a search, the browser history's latest entry is replaced, so
      // that Back does not step through every keystroke.
      const isTyping = wanted !== shown.search && shown.search !== "";
      record({
        [sortKey]: sortText === sort ? null : sortText,
        [searchKey]: wanted || null,
        [pageKey]: start ? start / length + 1 : null,
      }, isTyping ? "replaceState" : "pushState");
    }
    Object.assign(shown, { sort: sortText, search: wanted });
    const data = shown.found.slice(start, start + length).map((item) => ({ item }));
    reply({ draw, data, recordsTotal: items.length, recordsFiltered: shown.found.length });
  }

  const headings = columns.map((column) => element("th", { title: column.meaning ?? "", scope: "col" },
    column.name, column.note && element("small", {}, column.note)));
  const table = card.appendChild(element("table", {}, element("thead", {}, element("tr", {}, ...headings))));
  const isPaged = items.length > pageLength;
  const page = Math.min(Math.max(Math.floor(Number(setting(pageKey))) || 1, 1), Math.ceil(items.length / pageLength));
  keepForView(new DataTable(table, {
    serverSide: true,
    ajax: servePage,
    dom: `${search ? "f" : ""}<"scroll"t>${isPaged || search ? '<"pager"ip>' : ""}`,
    autoWidth: false,
    orderMulti: false,
    order: orderOf(setting(sortKey)) ?? orderOf(sort) ?? [],
    search: { search: setting(searchKey) ?? "" },
    searchDelay: 150,
    pageLength,
    displayStart: Math.max(page - 1, 0) * pageLength,
    pagingType: "simple",
    language: {
      search: "",
      searchPlaceholder: "Search",
      info: "_START_ to _END_ of _TOTAL_",
      infoEmpty: "",
      infoFiltered: "",
      emptyTable: "No rows",
      zeroRecords: "No rows",
    },
    columns: columns.map((column) => ({
      data: null,
      render: () => "",
      className: column.kind,
      orderSequence: column.kind === "amount" ? ["desc", "asc"] : ["asc", "desc"],
      createdCell: (/** @type {HTMLElement} */ cell, /** @type {unknown} */ _, /** @type {{item: Item}} */ row) =>
        cell.append(cellContent(column, row.item)),
    })),
  }));
  card.querySelector(".heading")?.append(...card.querySelectorAll(".dataTables_filter"));
}
