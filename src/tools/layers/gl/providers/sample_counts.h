/* SPDX-License-Identifier: MIT */

/*
 * On NVIDIA's GPUs an occlusion query costs a third of the statistics query for
 * fragments. Where nothing drops a fragment after it is shaded, and a pixel has
 * one sample, the two count the same, so a draw's row may take the cheaper.
 *
 * GL does not promise that. So each kind of draw takes both at first, and again
 * now and then, and keeps to the statistic for good if they ever differ.
 */

#pragma once

#include "layers/gl/state/context.h"

enum fragment_source {
   FRAGMENTS_FROM_STATISTIC,
   FRAGMENTS_FROM_SAMPLES,
   FRAGMENTS_FROM_BOTH,
};

/* For the row that is being begun. */
enum fragment_source sample_counts_choose(struct context *context,
                                          const struct sample *sample);

/* Takes the results of a row that had both. */
void sample_counts_compare(struct context *context, const struct sample *sample,
                           uint64_t fragments, uint64_t samples);
