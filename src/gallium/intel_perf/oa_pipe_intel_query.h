/* SPDX-License-Identifier: MIT */

/*
 * Implements Gallium's hooks for GL_INTEL_performance_query. Each query is an
 * oa_monitor that measures all counters of one group.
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
