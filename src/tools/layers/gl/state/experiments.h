/* SPDX-License-Identifier: MIT */

/*
 * Experiments find out why a draw is slow, for --explain. Before the real draw,
 * the layer repeats it on an otherwise idle GPU, in three variants:
 *
 * - Into a copy of its target, which gives its full cost.
 * - Into a target of one pixel, which gives the cost of its geometry.
 * - With one-texel textures, which gives its cost without texture fetches.
 *
 * An experiment never draws into the program's own images.
 */

#pragma once

#include "draw_state.h"

/* Starts an experiment on the draw that is being prepared, and sets
 * context::experiment. An experiment repeats the draw in several variants, to
 * find out why it is slow. If the draw cannot be repeated, the reason is
 * attached to its measurement instead.
 */
void experiment_begin(struct context *context, const struct draw_state *state);

/* After experiment_begin(), call this in a loop to time several repeats of one
 * draw, which show why the draw is slow. Each time that it returns true, it has
 * set up a repeat, and the caller must make the draw call again. When it
 * returns false, the program's GL state has been restored, and the times have
 * been stored with the draw's measurement.
 */
bool experiment_next_trial(struct context *context);
