/* SPDX-License-Identifier: MIT */

#include "gpu_clock.h"

GHashTable *
gpu_clock_new(void)
{
   return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

struct extent
gpu_clock_place(GHashTable *clock, const struct row *row)
{
   void *key = GINT_TO_POINTER(row->context);
   double *end_ns = g_hash_table_lookup(clock, key);
   if (!end_ns) {
      end_ns = g_new0(double, 1);
      g_hash_table_insert(clock, key, end_ns);
   }
   const double start_ns =
      fmax(fmax(row->start_ns, row->device_start_ns), *end_ns);
   *end_ns = start_ns + (row->columns->known[KNOWN_GPU_TIME] == NONE
                            ? row->cpu_ns
                            : fmax(row_value(row, KNOWN_GPU_TIME), 0));
   return (struct extent){start_ns, *end_ns};
}
