/* SPDX-License-Identifier: MIT */

/*
 * --explain: before a draw runs, it is repeated into spare targets, alone on
 * the GPU. Into a copy of its target it shows its whole cost; into a target of
 * one pixel, the cost of its geometry; and with one-texel textures, what is
 * left without the sampler's. The program's images are never drawn to.
 */

#pragma once

#include "draw_state.h"

/* For the draw that is being prepared. Sets context::experiment, unless the
 * draw is left out.
 */
void experiment_begin(struct context *context, const struct draw_state *state);

/* While this returns true, the caller makes the draw call once more. In the end
 * the program's state is back, and the result is attached to the row.
 */
bool experiment_next_trial(struct context *context);
