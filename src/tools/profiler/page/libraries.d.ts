// SPDX-License-Identifier: MIT

// The parts of the packaged libraries that the page calls. Debian ships them
// without types.

declare const pako: { inflate(data: Uint8Array, options: { to: "string" }): string };

declare class DataTable {
  constructor(table: HTMLTableElement, options: object);
  destroy(): void;
}

declare class Dygraph {
  constructor(element: HTMLElement, data: (number | null)[][], options: object);
  destroy(): void;
  getArea(): { x: number; y: number; w: number; h: number };
  setSelection(row: number | false): void;
  toDataXCoord(x: number): number;
  toDomXCoord(x: number): number;
  toDomYCoord(y: number): number;
}
