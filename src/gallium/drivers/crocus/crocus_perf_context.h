/* SPDX-License-Identifier: MIT */

/*
 * Counter state of a screen and of a context. Neither exists until a client
 * asks for counters, so other programs pay nothing.
 */

#ifndef CROCUS_PERF_CONTEXT_H
#define CROCUS_PERF_CONTEXT_H

#include "crocus_context.h"
#include "crocus_screen.h"

#include "query/oa_recorder.h"

struct crocus_perf_context {
   struct oa_unit *unit;
   struct oa_recorder *recorder;
   uint32_t explained; /* the statuses that KHR_debug has had */
   struct crocus_intel_queries *intel_queries; /* released with free() */
};

extern const struct oa_driver_ops crocus_perf_driver_ops;

/* Both give NULL if the GPU has no counters, or if out of memory. */
struct oa_unit *crocus_perf_unit(struct crocus_screen *screen);
struct crocus_perf_context *crocus_perf_context(struct crocus_context *ice);

/* Tells the cause and its cure, once. On the application's thread only. */
void crocus_perf_explain(struct crocus_context *ice, enum oa_status status);

#endif
