/* SPDX-License-Identifier: MIT */

/* Where stock Mesa's counters are known to be wrong, or costly. */

#pragma once

#include "listing.h"

/* The sentences that hold for this driver and any of the counters (struct
 * listed_counter). The caller frees the array, but not the sentences.
 */
GPtrArray *known_faults_of(const struct listing *listing,
                           const GPtrArray *counters);

/* Why the driver may list less than its GPU has, or NULL. */
const char *known_obstacle_of(const struct listing *listing);
