/* SPDX-License-Identifier: MIT */

/*
 * This folder connects iris to the counter code in src/intel/perf. It is
 * compiled as part of iris, so that Mesa's own files need only a few small
 * hooks, and it has only the code that depends on iris's types. The rest is
 * shared with crocus, in src/gallium/intel_perf.
 *
 * The functions that iris calls while it builds and submits a batch are
 * declared in Mesa's iris_batch.h, by our patch. Those for performance monitors
 * are declared in iris_perf_monitor.h.
 */

#ifndef IRIS_PERF_HOOKS_H
#define IRIS_PERF_HOOKS_H

#include "iris_perf_monitor.h"
#include "oa_pipe_context.h"

extern const struct oa_driver_ops iris_perf_ops;

struct oa_pipe_screen iris_perf_screen(struct pipe_screen *pscreen);

#endif
