/* SPDX-License-Identifier: MIT */

/* What to tell a user who may not use all of the GPU's OA counters. */

#pragma once

#include <crocus-perf.h>

/* A clause that names the missing permission and its cure. NULL if the device
 * is NULL, or if a GL program of this user gets all of its counters.
 */
const char *permission_obstacle(const struct crocus_perf_device *device);

/* The same clause for a GPU of which only its GL driver has told us. */
const char *permission_obstacle_of_any_gpu(void);
