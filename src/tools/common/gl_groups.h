/* SPDX-License-Identifier: MIT */

/* Finds the groups in which a GL program sees one of our counters. */

#pragma once

#include <crocus-perf.h>
#include <glib.h>

/* Returns the names of the GL_AMD_performance_monitor groups that contain the
 * counter. If "device" is NULL, the groups that stand for one of the GPU's
 * counter configurations are left out. The caller frees the array.
 */
GPtrArray *gl_groups_of(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *counter);
