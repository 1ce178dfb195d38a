/* SPDX-License-Identifier: MIT */

/*
 * Implements Gallium's batch queries, on which GL_AMD_performance_monitor and
 * the HUD are built.
 */

#ifndef OA_PIPE_MONITOR_H
#define OA_PIPE_MONITOR_H

#include "oa_pipe_context.h"

struct oa_pipe_monitor;

/* Creates a monitor for the "count" counters that query_types identifies.
 * Returns NULL if the GPU cannot measure them all at once, because no single
 * metric set (configuration of the counter hardware) supplies them, or if out
 * of memory.
 */
struct oa_pipe_monitor *oa_pipe_monitor_create(struct pipe_context *ctx,
                                               unsigned count,
                                               const unsigned *query_types);
void oa_pipe_monitor_destroy(struct oa_pipe_monitor *monitor);

void oa_pipe_monitor_begin(struct oa_pipe_monitor *monitor);
void oa_pipe_monitor_end(struct oa_pipe_monitor *monitor);

bool oa_pipe_monitor_result(struct pipe_context *ctx,
                            struct oa_pipe_monitor *monitor, bool wait,
                            union pipe_numeric_type_union *values);

#endif
