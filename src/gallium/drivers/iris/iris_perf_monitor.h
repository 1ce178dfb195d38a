/* SPDX-License-Identifier: MIT */

/*
 * iris's entry points for performance counters. Each forwards to our module if
 * that supports the GPU. For GPUs after Gen12, discrete GPUs and the xe kernel
 * driver, it calls the matching function of Mesa's own module (intel_perf),
 * which iris_monitor.h declares.
 */

#ifndef IRIS_PERF_MONITOR_H
#define IRIS_PERF_MONITOR_H

#include "pipe/p_defines.h"

struct iris_context;
struct iris_monitor_object;
struct pipe_context;
struct pipe_screen;

void iris_perf_init_context(struct pipe_context *ctx);

int iris_perf_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                               struct pipe_driver_query_info *info);
int iris_perf_get_monitor_group_info(struct pipe_screen *pscreen,
                                     unsigned index,
                                     struct pipe_driver_query_group_info *info);

struct iris_monitor_object *iris_perf_create_monitor(struct iris_context *ice,
                                                     unsigned num_queries,
                                                     unsigned *query_types);
void iris_perf_destroy_monitor(struct pipe_context *ctx,
                               struct iris_monitor_object *monitor);

bool iris_perf_begin_monitor(struct pipe_context *ctx,
                             struct iris_monitor_object *monitor);
bool iris_perf_end_monitor(struct pipe_context *ctx,
                           struct iris_monitor_object *monitor);
bool iris_perf_get_monitor_result(struct pipe_context *ctx,
                                  struct iris_monitor_object *monitor,
                                  bool wait,
                                  union pipe_numeric_type_union *result);

#endif
