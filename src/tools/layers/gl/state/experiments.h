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

/* Sets up the next timed repeat of a draw, after experiment_begin(). Each time
 * this returns true, the caller must repeat the draw call. When it returns
 * false, the program's GL state has been restored and the times are attached to
 * the draw's measurement.
 */
bool experiment_next_trial(struct context *context);
