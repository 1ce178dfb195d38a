/* SPDX-License-Identifier: MIT */

/* What holds a range of frames back, from the causes of its frames and the
 * bottlenecks of its draws.
 */

#pragma once

#include "analysis.h"

struct verdict {
   enum cause cause;
   enum bottleneck gpu_bottleneck; /* never BOTTLENECK_PIXEL */

   /* "CPU", "none" for an idle program, or the GPU's */
   const char *bottleneck;
   const char *reason;
   GPtrArray *figures; /* a sentence each */

   uint64_t hitch_count;
   enum cause hitch_cause;
};

void verdict_init(struct verdict *verdict, const struct analysis *analysis);
void verdict_clear(struct verdict *verdict);

extern const char *const cause_advice[CAUSE_COUNT];
extern const char *const bottleneck_advice[BOTTLENECK_COUNT];
