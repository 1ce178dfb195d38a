/* SPDX-License-Identifier: MIT */

/* GL_INTEL_performance_query's hooks. A query is a monitor of one group. */

#ifndef OA_PIPE_INTEL_QUERY_H
#define OA_PIPE_INTEL_QUERY_H

#include "oa_pipe_context.h"

/* Installs them, if the GPU has counters. */
void oa_pipe_init_intel_queries(struct pipe_context *ctx,
                                const struct intel_device_info *info);

#endif
