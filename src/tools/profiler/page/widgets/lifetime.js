// SPDX-License-Identifier: MIT

// Tables and graphs made by DataTables and dygraphs add listeners to the window, so they have to be
// destroyed when the page changes to another view.

/** @type {{destroy(): void}[]} */
const widgets = [];

/**
 * @template {{destroy(): void}} Widget
 * @param {Widget} widget
 */
export function keepForView(widget) {
  widgets.push(widget);
  return widget;
}

export function destroyWidgets() {
  for (const widget of widgets.splice(0)) widget.destroy();
}
