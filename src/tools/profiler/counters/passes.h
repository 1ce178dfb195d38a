/* SPDX-License-Identifier: MIT */

/* Fits another driver's counters into passes, within that driver's limits. */

#pragma once

#include "listing.h"

/* Gives each of the counters (struct listed_counter) its pass, and returns how
 * many there are. With `in_order`, the first pass has each counter that fits
 * beside those before it; otherwise the passes are few.
 */
unsigned passes_plan(const struct listing *listing, const GPtrArray *counters,
                     bool in_order, unsigned *passes);
