/* SPDX-License-Identifier: MIT */

/*
 * Tracks the program's own active monitors (GL_AMD_performance_monitor) and
 * queries (GL_INTEL_performance_query). They are counted across all contexts,
 * because their counters may include the work of the whole GPU.
 */

#pragma once

#include "context.h"

/* Call these when the program begins or ends one of its own performance
 * monitors or queries. When one begins, the layer stops using the GPU's
 * counters for its measurement in progress. While one is active, crocus-perf's
 * --explain option repeats no draws, since the program would count the repeats.
 * The low 32 bits of "id" are the GL object's name. Bit 32 is 0 for
 * GL_AMD_performance_monitor and 1 for GL_INTEL_performance_query.
 */
void program_monitors_begin(struct context *context, uint64_t id);
void program_monitors_end(struct context *context, uint64_t id);
void program_monitors_clear(struct context *context);

bool program_monitors_are_active(void);
