/* SPDX-License-Identifier: MIT */

/*
 * What crocus calls. The batch hooks are declared in its
 * crocus_batch.h, and the monitor functions in its crocus_monitor.h.
 */

#ifndef CROCUS_PERF_HOOKS_H
#define CROCUS_PERF_HOOKS_H

#include "oa_pipe_context.h"

extern const struct oa_driver_ops crocus_perf_ops;

struct oa_pipe_screen crocus_perf_screen(struct pipe_screen *pscreen);

#endif
