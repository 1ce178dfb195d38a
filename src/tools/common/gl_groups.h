/* SPDX-License-Identifier: MIT */

/* GL's performance extensions offer counters in named groups. This finds the
 * groups in which this project's patched Mesa offers a counter, so that a user
 * knows where a GL program must look for it.
 */

#pragma once

#include <crocus-perf.h>
#include <glib.h>

/* Returns the names of the GL_AMD_performance_monitor groups that contain the
 * counter. Besides a few fixed groups, there is one for each of the GPU's
 * counter configurations; those are left out if "device" is NULL. The caller
 * frees the array.
 */
GPtrArray *gl_groups_of(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *counter);
