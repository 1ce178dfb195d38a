/* SPDX-License-Identifier: MIT */

/*
 * Messages for a user who lacks permission to read some or all of an Intel
 * GPU's hardware counters.
 */

#pragma once

#include <crocus-perf.h>

/* Returns part of a message that says which permission the user lacks to read
 * the GPU's counters, and how to get it. Returns NULL if "device" is NULL, or
 * if this user's GL programs can read all of its counters.
 */
const char *permission_obstacle(const struct crocus_perf_device *device);

/* Returns part of a message that says in general terms which permission reading
 * the counters needs, and how to get it. Use it when the GPU's model is not
 * known, so that permission_obstacle() cannot be more exact.
 */
const char *permission_obstacle_of_any_gpu(void);
