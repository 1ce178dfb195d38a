/* SPDX-License-Identifier: MIT */

/*
 * Groups similar draws into "kinds". Reading a draw's GL state, or repeating
 * the draw to find out why it is slow (an "experiment"), costs far more than
 * measuring it. So these are done for each kind and not for each draw. Draws
 * are of the same kind if they have the same GL function, shader program,
 * framebuffer, viewport, textures and blend enable, and roughly the same vertex
 * count.
 */

#pragma once

#include "context.h"

/* Whether an occlusion query can replace the slower statistics query in
 * counting the fragments of a group of similar draws. It can if is_possible
 * (nothing has ruled it out) and has_agreed (the two have given the same
 * nonzero count). draw_count counts the draws since then, so that every 32nd
 * can run both queries and compare them again.
 */
struct sample_trust {
   uint8_t draw_count;
   bool is_possible;
   bool has_agreed;
};

void draw_kinds_init(struct context *context);
void draw_kinds_clear(struct context *context);

/* Call this while preparing to measure a draw. It finds the draw's group of
 * similar draws, and stores the id of that group's recorded GL state in
 * "sample". If one is due, it also starts an experiment, which repeats the draw
 * to find out why it is slow.
 */
void draw_kinds_visit(struct context *context, struct sample *sample);

/* Returns what is known about whether an occlusion query counts the fragments
 * correctly for draws like the one that "sample" measures. Returns NULL if the
 * layer has not assigned that draw to a group of similar draws.
 */
struct sample_trust *draw_kinds_sample_trust(struct context *context,
                                             const struct sample *sample);
