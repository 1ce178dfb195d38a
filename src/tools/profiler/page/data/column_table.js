// SPDX-License-Identifier: MIT

// Reads a table that write/column_writer.c wrote as blocks of rows. Each column of a block is
// unpacked when it is first read, so a million rows cost little until they are sorted or summed.

/** @typedef {(row: number) => any} Column Returns a column's value in a row, or null if it has none. */

/**
 * @param {string | undefined} packed
 * @returns {unknown[]}
 */
function unpack(packed) {
  if (packed === undefined) return [];
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return JSON.parse(pako.inflate(bytes, { to: "string" }));
}

export class ColumnTable {
  /** @param {string} name */
  constructor(name) {
    const scripts = [...document.querySelectorAll(`script[data-name="${name}"]`)];
    /** @type {{length: number, columns: Record<string, string>}[]} */
    this.blocks = scripts.map((script) => JSON.parse(script.textContent ?? ""));
    scripts.forEach((script) => script.remove());
    this.length = this.blocks.reduce((sum, block) => sum + block.length, 0);
    /** @type {Map<string, Column>} */
    this.columns = new Map();
  }

  /**
   * @param {string} name The name of the column to read, such as "frame" or "values.gpu_time".
   * @returns {Column}
   */
  column(name) {
    let column = this.columns.get(name);
    if (!column) {
      // All blocks have the same number of rows, except that the last may have fewer.
      const blockLength = this.blocks[0]?.length;
      /** @type {unknown[][]} */
      const unpacked = new Array(this.blocks.length).fill(null);
      column = (row) => {
        const block = Math.floor(row / blockLength);
        if (!unpacked[block]) unpacked[block] = unpack(this.blocks[block].columns[name]);
        return unpacked[block][row - block * blockLength] ?? null;
      };
      this.columns.set(name, column);
    }
    return column;
  }

  /**
   * Whether any row has a value other than null or an empty text in the named column.
   * @param {string} name
   */
  has(name) {
    return this.blocks.some((block) => name in block.columns);
  }

  /** Returns the names of the columns that have a value in any row. */
  names() {
    return [...new Set(this.blocks.flatMap((block) => Object.keys(block.columns)))];
  }

  /**
   * Returns the indexes of the rows for which `test` is true.
   * @param {(row: number) => boolean} test
   * @returns {number[]}
   */
  where(test) {
    const rows = [];
    for (let row = 0; row < this.length; row++) {
      if (test(row)) rows.push(row);
    }
    return rows;
  }
}
