/* SPDX-License-Identifier: MIT */

/* The likely bottleneck, by the rules of thumb in docs/profiling.md. */

#pragma once

#include "analysis.h"

struct verdict {
   /* "vertex", "fragment", "sampler", "memory", "CPU" or "unknown" */
   const char *bottleneck;
   const char *reason;
   GPtrArray *figures; /* a sentence each */
};

void verdict_init(struct verdict *verdict, const struct analysis *analysis);
void verdict_clear(struct verdict *verdict);
