// SPDX-License-Identifier: MIT

// Recognises clicks and sideways drags in a graph or the timeline. A drag that goes only up or down
// is ignored.

import { element } from "./elements.js";

const LEAST_DRAG_PX = 4;

/**
 * Calls `click` for a click in the box, and `choose` with both ends of a sideways drag. The
 * handlers get pixels from the left edge of the box. The box must be a positioned element in CSS,
 * because the highlight that shows the dragged range is positioned relative to it.
 * @param {HTMLElement} box
 * @param {object} handlers
 * @param {(x: number, event: PointerEvent) => void} handlers.click
 * @param {(left: number, right: number) => void} handlers.choose
 * @param {(pixels: number) => void} [handlers.pan] Called while the user drags with Shift held,
 *   with the distance that the pointer has moved to the left since the last call.
 */
export function handleDrags(box, { click, choose, pan }) {
  box.onpointerdown = (down) => {
    if (down.button) return;
    const { left, width } = box.getBoundingClientRect();
    const start = down.clientX - left;
    const pans = down.shiftKey && pan;
    const band = box.appendChild(element("div", { className: "band" }));
    const chosenBy = (/** @type {PointerEvent} */ event) =>
      [start, Math.min(Math.max(event.clientX - left, 0), width)].sort((a, b) => a - b);
    let lastX = down.clientX;

    const drag = new AbortController();
    const end = () => {
      drag.abort();
      band.remove();
    };
    addEventListener("pointermove", (event) => {
      const [from, to] = chosenBy(event);
      if (pans) pans(lastX - event.clientX);
      else Object.assign(band.style, { left: `${from}px`, width: `${to - from}px` });
      lastX = event.clientX;
    }, { signal: drag.signal });
    addEventListener("pointercancel", end, { signal: drag.signal });
    addEventListener("pointerup", (event) => {
      const [from, to] = chosenBy(event);
      end();
      if (pans || !box.isConnected) return;
      if (to - from >= LEAST_DRAG_PX) choose(from, to);
      else if (Math.abs(event.clientY - down.clientY) < LEAST_DRAG_PX) click(start, event);
    }, { signal: drag.signal });
  };
}
