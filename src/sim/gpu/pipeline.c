/* SPDX-License-Identifier: MIT */

#include "gpu/pipeline.h"
#include "gpu/oa_unit.h"
#include "gpu/writes.h"

static void
finish_work(struct work *work)
{
   work->running = false;
   for (unsigned i = 0; i < work->post_sync_count; i++)
      writes_post_sync(&work->post_syncs[i]);
   work->post_sync_count = 0;
}

void
pipeline_advance(uint64_t until_ns)
{
   struct work *work = &gpu.work;

   while (gpu.now_ns < until_ns) {
      uint64_t steady_until_ns =
         work->running ? MIN(until_ns, work->end_ns) : until_ns;
      uint64_t event_ns = oa_next_event_ns();

      counters_count_until(MAX(gpu.now_ns, MIN(steady_until_ns, event_ns)));
      if (work->running && gpu.now_ns >= work->end_ns)
         finish_work(work);
      oa_fire_events(steady_until_ns);
   }
   writes_land_due();
}
