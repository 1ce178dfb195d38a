/* SPDX-License-Identifier: MIT */

/* Each line is taken from Mesa's source, and was not checked on hardware. */

#include "portable.h"

#include <string.h>

static const struct source {
   const char *metric;
   const char *unit;
   const char *counter;
   const char *renderer; /* a part of it, where the name alone could mislead */
} sources[] = {
   /* intel/perf/oa-*.xml */
   {"gpu_cycles", "cycles", "GPU Core Clocks", "Intel"},
   {"texels", "texels", "Sampler Texels", "Intel"},
   {"memory_read_bytes", "bytes", "GTI Read Throughput", "Intel"},
   {"memory_write_bytes", "bytes", "GTI Write Throughput", "Intel"},
   {"memory_read_bytes", "bytes", "GPU Memory Byte Read", "Intel"},
   {"memory_write_bytes", "bytes", "GPU Memory Byte Write", "Intel"},

   /* amd/vulkan/radv_perfcounter.c */
   {"gpu_cycles", "cycles", "GRBM_0002", ""},
   {"gpu_cycles", "cycles", "GRBM_002", ""}, /* as Mesa 22.3 writes it */

   /* broadcom/common/v3d_performance_counters.h */
   {"gpu_cycles", "cycles", "cycle-count", "V3D"},

   /* gallium/drivers/freedreno and etnaviv */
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

      /* Some of Intel's sets give a rate under such a name. */
      if (counter && counter->about.additive &&
          strstr(listing->renderer, source->renderer))
         listing_add_alias(listing, counter, source->metric, source->unit);
   }
}
