/* SPDX-License-Identifier: MIT */

/*
 * Messages for a user who lacks permission to read some or all of the counters
 * of Intel's OA (Observation Architecture) unit.
 */

#pragma once

#include <crocus-perf.h>

/* Returns part of a message that says which permission is missing and how to
 * get it. Returns NULL if "device" is NULL, or if this user's GL programs can
 * read all of its counters.
 */
const char *permission_obstacle(const struct crocus_perf_device *device);

/* Like permission_obstacle(), but in general terms, for a GPU that we know only
 * through its GL driver.
 */
const char *permission_obstacle_of_any_gpu(void);
