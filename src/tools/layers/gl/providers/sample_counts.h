/* SPDX-License-Identifier: MIT */

/*
 * A cheaper way to count a draw's fragments on NVIDIA's GPUs, where an
 * occlusion query costs a third as much as a GL_FRAGMENT_SHADER_INVOCATIONS
 * query. The two give the same number if the target is not multisampled and no
 * fragment is discarded after shading.
 *
 * GL does not guarantee that, so it is checked for each group of similar draws
 * (see draw_kinds.h). The first draws of a group run both queries, and so does
 * an occasional later one. If the results ever differ, that group stops using
 * the occlusion query.
 */

#pragma once

#include "layers/gl/state/context.h"

enum fragment_source {
   FRAGMENTS_FROM_STATISTIC,
   FRAGMENTS_FROM_SAMPLES,
   FRAGMENTS_FROM_BOTH,
};

/* Chooses how to count the fragments of the measurement that is beginning: with
 * a pipeline statistics query, with a cheaper occlusion query, or with both so
 * as to compare them.
 */
enum fragment_source sample_counts_choose(struct context *context,
                                          const struct sample *sample);

/* Compares one draw's results from a fragment statistics query ("fragments")
 * and an occlusion query ("samples"). If they differ, similar draws stop using
 * the occlusion query.
 */
void sample_counts_compare(struct context *context, const struct sample *sample,
                           uint64_t fragments, uint64_t samples);
