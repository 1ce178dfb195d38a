/* SPDX-License-Identifier: MIT */

/*
 * Divides the counters of a driver that is not ours among several replays of a
 * trace (passes), so that each pass stays within the driver's limits on active
 * counters.
 */

#pragma once

#include "listing.h"

/* Divides the counters (struct listed_counter) among as many replays of a trace
 * (passes) as the driver's limits require. Sets passes[i] to the pass of
 * counter i, and returns the number of passes. With "in_order", earlier
 * counters have priority for a place in the first pass. Otherwise the aim is to
 * need few passes.
 */
unsigned passes_plan(const struct listing *listing, const GPtrArray *counters,
                     bool in_order, unsigned *passes);
