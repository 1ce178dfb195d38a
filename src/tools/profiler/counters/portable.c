/* SPDX-License-Identifier: MIT */

/*
 * The counters of drivers other than ours that are equivalent to one of our
 * GPU-independent metrics. These were found by reading the files of Mesa that
 * are named in the table, and have not been checked on hardware.
 */

#include "portable.h"

#include <string.h>

static const struct source {
   const char *metric;
   const char *unit;
   const char *counter;

   /* Text that GL_RENDERER must contain, because other drivers may use the same
    * counter name for something else. It is "" to accept any driver.
    */
   const char *renderer;
} sources[] = {
   /* From Mesa's intel/perf/oa-*.xml. */
   {"gpu_cycles", "cycles", "GPU Core Clocks", "Intel"},
   {"texels", "texels", "Sampler Texels", "Intel"},
   {"memory_read_bytes", "bytes", "GTI Read Throughput", "Intel"},
   {"memory_write_bytes", "bytes", "GTI Write Throughput", "Intel"},
   {"memory_read_bytes", "bytes", "GPU Memory Byte Read", "Intel"},
   {"memory_write_bytes", "bytes", "GPU Memory Byte Write", "Intel"},

   /* From Mesa's amd/vulkan/radv_perfcounter.c. */
   {"gpu_cycles", "cycles", "GRBM_0002", ""},
   /* Mesa 22.3 spells the name of the counter GRBM_0002 with one 0 less. */
   {"gpu_cycles", "cycles", "GRBM_002", ""},

   /* From Mesa's broadcom/common/v3d_performance_counters.h. */
   {"gpu_cycles", "cycles", "cycle-count", "V3D"},

   /* From Mesa's drivers freedreno and etnaviv, in gallium/drivers. */
   {"gpu_cycles", "cycles", "PERF_CP_ALWAYS_COUNT", ""},
   {"gpu_cycles", "cycles", "hi-total-cycles", ""},
   {"memory_read_bytes", "bytes", "hi-total-read-bytes", ""},
   {"memory_write_bytes", "bytes", "hi-total-write-bytes", ""},
};

void
portable_add_metrics(struct listing *listing)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++) {
      const struct source *source = &sources[i];
      const struct listed_counter *counter =
         listing_find(listing, source->counter);

      /* Accept only a counter whose values can be summed. Some of Intel's
       * metric sets (configurations of the counter hardware) use the same name
       * for a rate instead of a count.
       */
      if (counter && counter->about.additive &&
          strstr(listing->renderer, source->renderer))
         listing_add_alias(listing, counter, source->metric, source->unit);
   }
}
