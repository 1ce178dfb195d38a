/* SPDX-License-Identifier: MIT */

/*
 * Places a context's measurements on a timeline, for the .trace.json file and
 * the HTML report. A measurement may say how long the GPU took, but not when it
 * started. So the work is taken to start when it was submitted, or when the
 * previous work ends, whichever is later. If the API gives a start time on the
 * device, the work starts no earlier than that.
 */

#pragma once

#include "profiler/model/row.h"

struct extent {
   double start_ns;
   double end_ns;
};

/* Returns the state for gpu_clock_place(): a hash table of the time at which
 * each context's latest GPU work ends. Free it with g_hash_table_unref().
 */
GHashTable *gpu_clock_new(void);

/* Estimates when the measured work starts and ends on the GPU, given that it
 * cannot start before the context's previous work has ended. Call it for each
 * context's measurements in order. A measurement whose gpu_time is missing gets
 * a length of 0. If the profile did not measure gpu_time at all, the CPU time
 * is used instead.
 */
struct extent gpu_clock_place(GHashTable *clock, const struct row *row);
