// SPDX-License-Identifier: MIT

// The libraries' tables and graphs listen to the window, so they have to be
// destroyed when their view goes.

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
