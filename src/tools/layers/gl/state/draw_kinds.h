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

/* For one group of similar draws, whether their fragments can be counted with
 * an occlusion query in place of the slower pipeline statistics query. Both
 * flags must be set for that: is_possible means that nothing has ruled it out,
 * and has_agreed that the two queries have once given the same nonzero count.
 * draw_count counts the draws since then, so that every 32nd draw can run both
 * queries and compare them again.
 */
struct sample_trust {
   uint8_t draw_count;
   bool is_possible;
   bool has_agreed;
};

void draw_kinds_init(struct context *context);
void draw_kinds_clear(struct context *context);

/* Call this while preparing "sample", the measurement of the next draw. The
 * layer groups draws that have similar GL state, and writes that state to the
 * output file once for each group. This function finds the draw's group and
 * stores the id of its state in "sample". With crocus-perf's --explain option,
 * it may also start an experiment, which repeats the draw to find out why it is
 * slow.
 */
void draw_kinds_visit(struct context *context, struct sample *sample);

/* Returns what is known about whether an occlusion query counts the fragments
 * correctly for draws like the one that "sample" measures. Returns NULL if the
 * layer has not assigned that draw to a group of similar draws.
 */
struct sample_trust *draw_kinds_sample_trust(struct context *context,
                                             const struct sample *sample);
