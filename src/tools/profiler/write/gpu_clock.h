/* SPDX-License-Identifier: MIT */

/*
 * Places a context's rows on a timeline, for the .trace.json file and the HTML
 * report. A row may say how long the GPU took, but not when it started. So a
 * row is taken to start when it was submitted, or when the previous row ends,
 * whichever is later. If the API gives a start time on the device, the row
 * starts no earlier than that.
 */

#pragma once

#include "profiler/model/row.h"

struct extent {
   double start_ns;
   double end_ns;
};

/* Returns a table that tracks when each context's latest row ends. Free it with
 * g_hash_table_unref().
 */
GHashTable *gpu_clock_new(void);

/* Returns the row's place on the timeline. Pass each context's rows in order. A
 * row whose gpu_time is missing gets a length of 0. If the profile did not
 * measure gpu_time at all, the row's CPU time is used instead.
 */
struct extent gpu_clock_place(GHashTable *clock, const struct row *row);
