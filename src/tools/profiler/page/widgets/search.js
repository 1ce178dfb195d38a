// SPDX-License-Identifier: MIT

// Decides which rows of a table match a search.

/**
 * @template Item
 * @typedef {import("./table.js").TableColumn<Item>} TableColumn
 */

/**
 * Returns a test of whether a text contains `wanted`, in any letter case. A number must match whole,
 * so "program 1" is not found in "program 10".
 * @param {string} wanted
 */
function finder(wanted) {
  const escaped = wanted.replace(/[^\w\s]/g, (sign) => (sign < "\x80" ? `\\${sign}` : sign));
  const pattern = new RegExp(
    `${/^\d/.test(wanted) ? "(?<!\\d[.,]?)" : ""}${escaped}${/\d$/.test(wanted) ? "(?![.,]?\\d)" : ""}`, "i");
  // The results are cached, because even a million rows have few different texts.
  /** @type {Map<unknown, boolean>} */
  const results = new Map();
  return (/** @type {unknown} */ text) => {
    if (!results.has(text)) results.set(text, pattern.test(String(text ?? "")));
    return results.get(text);
  };
}

/**
 * Returns the items that match the search. The search text is interpreted in three ways, in turn,
 * until one of them finds something. First, it may be the number of a frame, draw or the like, with
 * or without the column's name, as in "70" or "draw 3". Second, it may be a phrase that one cell
 * contains. Third, it may be separate words, each of which occurs in some cell of the item.
 * @template Item
 * @param {Item[]} items
 * @param {TableColumn<Item>[]} columns
 * @param {string} search
 */
export function matching(items, columns, search) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return items;

  const [, heading, number] = /^(?:(.*) )?(\d+)$/.exec(words.join(" ")) ?? [];
  for (const { name, kind, value } of number ? columns : []) {
    const isMeant = kind === "index" && (!heading || heading === name);
    const found = isMeant ? items.filter((item) => value(item) === Number(number)) : [];
    if (found.length) return found;
  }

  const texts = columns.filter(({ kind }) => kind === "text" || kind === "prose");
  const having = (/** @type {Item[]} */ left, /** @type {string} */ wanted) => {
    const isIn = finder(wanted);
    return left.filter((item) => texts.some(({ value }) => isIn(value(item))));
  };
  const found = having(items, words.join(" "));
  // A number stays in one search term with the word before it, as in "program 3".
  const terms = words.join(" ").split(/ (?!\d+(?: |$))/);
  return found.length || terms.length === 1 ? found : terms.reduce(having, items);
}
