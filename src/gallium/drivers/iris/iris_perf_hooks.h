/* SPDX-License-Identifier: MIT */

/*
 * What iris calls. The batch hooks are declared in its
 * iris_batch.h, and the monitor functions in iris_perf_monitor.h.
 */

#ifndef IRIS_PERF_HOOKS_H
#define IRIS_PERF_HOOKS_H

#include "iris_perf_monitor.h"
#include "oa_pipe_context.h"

extern const struct oa_driver_ops iris_perf_ops;

struct oa_pipe_screen iris_perf_screen(struct pipe_screen *pscreen);

#endif
