/* SPDX-License-Identifier: MIT */

/*
 * Warnings about the counters of stock Mesa (Mesa without our patches) that are
 * known to be wrong or slow to read.
 */

#pragma once

#include "listing.h"

/* Returns the warnings that apply to this driver and to at least one of the
 * counters, which are struct listed_counter. The caller frees the array, but
 * not its strings.
 */
GPtrArray *known_faults_of(const struct listing *listing,
                           const GPtrArray *counters);

/* If the driver seems to hide counters because the user lacks permission,
 * returns text that says so and what to do. Otherwise returns NULL.
 */
const char *known_obstacle_of(const struct listing *listing);
