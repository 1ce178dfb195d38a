/* SPDX-License-Identifier: MIT */

#include "stacks.h"

#include "sample_store.h"

const char *const sampling_method_names[] = {"none", "perf_events", "timers",
                                             NULL};
const char *const thread_state_names[] = {"running", "starved", "waiting", "io",
                                          NULL};
const char *const wait_kind_names[] = {
   "unknown", "sleep", "lock",    "join", "futex",      "poll", "pipe",
   "device",  "child", "stopped", "file", "page_fault", NULL};

void
stacks_init(struct stacks *stacks, GPtrArray *pool)
{
   *stacks = (struct stacks){
      .why_none = "the profile was made without stack samples",
      .interval_ns = NAN,
      .poll_interval_ns = NAN,
      .threads = list_new(pool, g_free),
      .modules = list_new(pool, g_free),
      .functions = list_new(pool, g_free),
      .tree = list_new(pool, g_free),
      .samples = sample_store_new(),
   };
}

void
stacks_clear(struct stacks *stacks)
{
   sample_store_free(stacks->samples);
   stacks->samples = NULL;
}

void
stacks_add_sample(struct stacks *stacks, const struct sample *sample)
{
   sample_store_add(stacks->samples, sample);
}

void
stacks_set_origin(struct stacks *stacks, uint64_t origin_ns)
{
   if (stacks->zero_ns)
      sample_store_shift(stacks->samples,
                         (double)(stacks->zero_ns - (int64_t)origin_ns));
   stacks->zero_ns = 0;
}

void
stacks_read(const struct stacks *stacks, int64_t thread, double from_ns,
            double to_ns, sample_visitor *visit, void *data)
{
   const int64_t end = thread == NONE ? stacks->threads->len : thread + 1;
   for (int64_t i = MAX(thread, 0); i < end; i++)
      sample_store_read(stacks->samples, i, from_ns, to_ns, visit, data);
}

int64_t
stacks_find_thread(const struct stacks *stacks, int64_t id, double time_ns)
{
   int64_t nearest = NONE;
   double least_ns = INFINITY;
   FOR_EACH(const struct thread, thread, stacks->threads) {
      if (thread->id != id)
         continue;
      const double distance_ns =
         sample_store_distance_ns(stacks->samples, thread_index, time_ns);
      if (nearest == NONE || distance_ns < least_ns) {
         nearest = thread_index;
         least_ns = distance_ns;
      }
   }
   return nearest;
}
