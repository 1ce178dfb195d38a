/* SPDX-License-Identifier: MIT */

#include "i915/queue.h"

struct queue queue;

void
queue_init(void)
{
   TAILQ_INIT(&queue.requests);
   TAILQ_INIT(&queue.ready);
}

static void
make_ready(struct request *request)
{
   struct request *later = TAILQ_FIRST(&queue.ready);
   while (later && later->position < request->position)
      later = TAILQ_NEXT(later, ready_link);

   if (later)
      TAILQ_INSERT_BEFORE(later, request, ready_link);
   else
      TAILQ_INSERT_TAIL(&queue.ready, request, ready_link);
}

void
queue_add(struct request *request)
{
   request->position = ++queue.last_position;
   TAILQ_INSERT_TAIL(&queue.requests, request, link);
   if (!request->blockers)
      make_ready(request);
}

void
queue_remove(struct request *request)
{
   struct fence *fence = request->fence;

   TAILQ_REMOVE(&queue.requests, request, link);
   TAILQ_REMOVE(&queue.ready, request, ready_link);
   fence_signal(fence);
   for (unsigned i = 0; i < fence->waiter_count; i++) {
      struct request *waiter = fence->waiters[i];
      if (--waiter->blockers == 0 && waiter->position)
         make_ready(waiter);
   }
}

void
queue_defer(struct request *request)
{
   TAILQ_REMOVE(&queue.ready, request, ready_link);
   request->position = ++queue.last_position;
   make_ready(request);
}

void
queue_await_all(struct request *request)
{
   const struct request *each;
   TAILQ_FOREACH(each, &queue.requests, link)
      request_await(request, each->fence);
}

/* Returns true if the queued GPU job `a` should run before `b`. Normally the
 * higher priority wins. The kernel does not order the loading of a counter
 * configuration against other contexts' batches, so the simulator picks the
 * order that is hardest for a driver to cope with, and loads the configuration
 * first.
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

   /* Before Gen8 all contexts share one ring buffer, so requests run in the
    * order of submission.
    */
   if (sim.device->verx10 < 80)
      return TAILQ_FIRST(&queue.requests);

   TAILQ_FOREACH(each, &queue.ready, ready_link) {

      bool present = each->job.submit_ns <= at_ns;
      if (!best ||
          (present && (best->job.submit_ns > at_ns || goes_before(each, best))))
         best = each;
   }
   return best;
}
