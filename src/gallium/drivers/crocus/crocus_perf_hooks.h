/* SPDX-License-Identifier: MIT */

/*
 * This folder connects crocus to the counter code in src/intel/perf. It is
 * compiled as part of crocus, so that Mesa's own files need only a few small
 * hooks, and it has only the code that depends on crocus's types. The rest is
 * shared with iris, in src/gallium/intel_perf.
 *
 * The functions that crocus calls while it builds and submits a batch are
 * declared in Mesa's crocus_batch.h, by our patch. Those for performance
 * monitors are declared in Mesa's crocus_monitor.h.
 */

#ifndef CROCUS_PERF_HOOKS_H
#define CROCUS_PERF_HOOKS_H

#include "oa_pipe_context.h"

extern const struct oa_driver_ops crocus_perf_ops;

struct oa_pipe_screen crocus_perf_screen(struct pipe_screen *pscreen);

#endif
