/* SPDX-License-Identifier: MIT */

#include "gl_groups.h"

GPtrArray *
gl_groups_of(const struct crocus_perf_device *device,
             const struct crocus_perf_counter *counter)
{
   static const char *const by_kind[] = {
      [CROCUS_PERF_KIND_STATISTIC] = "Pipeline Statistics Registers",
      [CROCUS_PERF_KIND_STATUS] = "Monitor Status",
      [CROCUS_PERF_KIND_RAW] = "Raw Counters",
      [CROCUS_PERF_KIND_PORTABLE] = "Portable Metrics",
      [CROCUS_PERF_KIND_EXTRA] = "Extra Metrics",
   };
   GPtrArray *names = g_ptr_array_new();

   /* The "counter" Reserved1 is only padding in the result of the
    * GL_INTEL_performance_query query named below. It is not in the group that
    * has the real pipeline statistics, or in any other. So list it under the
    * name of that query.
    */
   if (counter->kind == CROCUS_PERF_KIND_STATISTIC &&
       g_str_equal(counter->symbol, "Reserved1"))
      g_ptr_array_add(names, "Intel_Raw_Pipeline_Statistics_Query");
   else if (by_kind[counter->kind])
      g_ptr_array_add(names, (char *)by_kind[counter->kind]);

   const struct crocus_perf_set *set;
   for (size_t i = 0; device && (set = crocus_perf_get_set(device, i)); i++) {
      for (size_t listed = 0; listed < set->counter_count; listed++) {
         if (set->counters[listed] == counter)
            g_ptr_array_add(names, (char *)set->name);
      }
   }
   return names;
}
