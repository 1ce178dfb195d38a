/* SPDX-License-Identifier: MIT */

/*
 * Divides another driver's counters among replay passes, so that each pass
 * stays within the driver's limits on active counters.
 */

#pragma once

#include "listing.h"

/* Sets passes[i] to the replay pass of counter i (a struct listed_counter), and
 * returns the number of passes. With "in_order", earlier counters have priority
 * for a place in the first pass. Otherwise the aim is to need few passes.
 */
unsigned passes_plan(const struct listing *listing, const GPtrArray *counters,
                     bool in_order, unsigned *passes);
