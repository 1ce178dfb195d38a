/* SPDX-License-Identifier: MIT */

#include "i915/queue.h"

struct queue queue;

void
queue_await_all(struct request *request)
{
   const struct request *each;
   TAILQ_FOREACH(each, &queue.requests, link)
      request_await(request, each->fence);
}

/* Nothing orders a config against other contexts' batches, so it takes the
 * course that is hardest on a client and overtakes them.
 */
static bool
goes_before(const struct request *a, const struct request *b)
{
   if (a->job.kind == JOB_CONFIG || b->job.kind == JOB_CONFIG)
      return b->job.kind != JOB_CONFIG;
   return request_priority(a) > request_priority(b);
}

struct request *
queue_pick(uint64_t at_ns)
{
   struct request *best = NULL, *each;

   /* Before Gen8, all contexts share one ring. */
   if (sim.device->verx10 < 80)
      return TAILQ_FIRST(&queue.requests);

   TAILQ_FOREACH(each, &queue.requests, link) {
      if (!request_is_ready(each))
         continue;

      bool present = each->job.submit_ns <= at_ns;
      if (!best ||
          (present && (best->job.submit_ns > at_ns || goes_before(each, best))))
         best = each;
   }
   return best;
}
