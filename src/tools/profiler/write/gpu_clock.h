/* SPDX-License-Identifier: MIT */

/*
 * Puts a context's work on the host's clock, for the trace and the page's
 * timeline. Its rows tell how long the GPU took, not when. So each starts when
 * it was submitted or when the one before it ends, whichever is later.
 */

#pragma once

#include "profiler/model/row.h"

struct extent {
   double start_ns;
   double end_ns;
};

/* When each context's latest row ends. Release it with g_hash_table_unref(). */
GHashTable *gpu_clock_new(void);

/* Takes each context's rows in their order. A row without a gpu_time has no
 * length; in a profile without that metric, it has that of its call.
 */
struct extent gpu_clock_place(GHashTable *clock, const struct row *row);
