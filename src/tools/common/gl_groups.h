/* SPDX-License-Identifier: MIT */

/* Where a GL client finds a counter of ours. */

#pragma once

#include <crocus-perf.h>
#include <glib.h>

/* The names of the GL_AMD_performance_monitor groups that list the counter.
 * Without a device, it leaves out the metric sets. The caller frees the array.
 */
GPtrArray *gl_groups_of(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *counter);
