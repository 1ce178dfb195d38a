/* SPDX-License-Identifier: MIT */

/*
 * A cheaper way to count a draw's fragments on NVIDIA's GPUs, where an
 * occlusion query costs a third as much as a GL_FRAGMENT_SHADER_INVOCATIONS
 * query. The two give the same number if the target is not multisampled and no
 * fragment is discarded after shading.
 *
 * GL does not guarantee that, so it is checked for each kind of draw (see
 * draw_kinds.h). The first draws of a kind run both queries, and so does an
 * occasional later one. If the results ever differ, that kind stops using the
 * occlusion query.
 */

#pragma once

#include "layers/gl/state/context.h"

enum fragment_source {
   FRAGMENTS_FROM_STATISTIC,
   FRAGMENTS_FROM_SAMPLES,
   FRAGMENTS_FROM_BOTH,
};

/* Chooses the queries that count the fragments of the row that is beginning. */
enum fragment_source sample_counts_choose(struct context *context,
                                          const struct sample *sample);

/* Compares the results of a row that ran both queries, and records whether they
 * agreed.
 */
void sample_counts_compare(struct context *context, const struct sample *sample,
                           uint64_t fragments, uint64_t samples);
