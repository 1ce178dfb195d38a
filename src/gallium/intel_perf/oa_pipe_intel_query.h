/* SPDX-License-Identifier: MIT */

/*
 * Implements Gallium's hooks for GL_INTEL_performance_query. Each query
 * measures all counters of one named group, such as a metric set or the
 * pipeline statistics.
 */

#ifndef OA_PIPE_INTEL_QUERY_H
#define OA_PIPE_INTEL_QUERY_H

#include "oa_pipe_context.h"

/* Installs the hooks for GL_INTEL_performance_query in the context, if we have
 * counters for this GPU.
 */
void oa_pipe_init_intel_queries(struct pipe_context *ctx,
                                const struct intel_device_info *info);

#endif
