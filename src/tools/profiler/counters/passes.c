/* SPDX-License-Identifier: MIT */

#include "passes.h"

#define UNPLACED UINT_MAX
#define NO_GROUP UINT_MAX

/* At most this many of the driver's counters are measured in one replay of a
 * trace. A replay can measure SPOOL_MAX_METRICS metrics in all, and some of
 * those are needed for what core GL measures, such as gpu_time.
 */
#define MAX_IN_PASS (SPOOL_MAX_METRICS / 2)

struct plan {
   const struct listing *listing;
   const GPtrArray *counters;
   unsigned *passes;
};

/* Some of the driver's counter groups compete for the same hardware, so each
 * replay of a trace configures it for just one group, called the leader.
 * Returns the index of the leader that would supply the most of the counters
 * that are not yet assigned to a replay. Returns NO_GROUP if none of those
 * counters needs that hardware.
 */
static unsigned
best_leader(const struct plan *plan)
{
   unsigned *counts = g_new0(unsigned, plan->listing->groups->len + 1);
   unsigned best = NO_GROUP;
   for (unsigned i = 0; i < plan->counters->len; i++) {
      const struct listed_counter *counter = plan->counters->pdata[i];
      for (unsigned j = 0;
           plan->passes[i] == UNPLACED && j < counter->groups->len; j++) {
         const struct listed_group *group = listing_group(
            plan->listing, g_array_index(counter->groups, unsigned, j));
         if (!group->is_exclusive)
            continue;
         counts[group->leader]++;
         if (best == NO_GROUP || counts[group->leader] > counts[best])
            best = group->leader;
      }
   }
   g_free(counts);
   return best;
}

static bool
is_led_by(const struct listing *listing, const struct listed_counter *counter,
          unsigned leader)
{
   for (unsigned i = 0; i < counter->groups->len; i++) {
      if (listing_group(listing, g_array_index(counter->groups, unsigned, i))
             ->leader == leader)
         return true;
   }
   return false;
}

/* Some of the driver's counter groups compete for the same hardware, so each
 * replay of a trace configures it for just one group, called the leader.
 * Returns the index of the leader for the first replay, or NO_GROUP if no
 * groups compete. Counters that come earlier in plan->counters have priority:
 * each in turn narrows the candidates to the groups that can supply it, unless
 * that would leave none.
 */
static unsigned
earliest_leader(const struct plan *plan)
{
   g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(unsigned));
   for (unsigned group = 0; group < plan->listing->groups->len; group++) {
      if (listing_group(plan->listing, group)->is_exclusive)
         g_array_append_val(candidates, group);
   }

   unsigned *leaders = (unsigned *)candidates->data;
   for (unsigned i = 0; i < plan->counters->len; i++) {
      unsigned kept = 0;
      for (unsigned j = 0; j < candidates->len; j++) {
         if (is_led_by(plan->listing, plan->counters->pdata[i], leaders[j]))
            leaders[kept++] = leaders[j];
      }
      if (kept)
         g_array_set_size(candidates, kept);
   }
   return candidates->len ? leaders[0] : NO_GROUP;
}

/* Tries to add the counter to those that one replay of a trace measures. Each
 * of the driver's groups allows only so many active counters. active[g] is the
 * number that group g already has, and is incremented for the group that takes
 * the counter. Groups marked is_exclusive compete for the same hardware, which
 * this replay configures for the group with the index "leader". Returns false
 * if every group that has the counter is full or needs another configuration.
 */
static bool
reserve_place(const struct listing *listing,
              const struct listed_counter *counter, unsigned leader,
              unsigned *active)
{
   for (unsigned i = 0; i < counter->groups->len; i++) {
      const unsigned index = g_array_index(counter->groups, unsigned, i);
      const struct listed_group *group = listing_group(listing, index);
      if ((!group->is_exclusive || group->leader == leader) &&
          active[index] < group->max_active) {
         active[index]++;
         return true;
      }
   }
   return false;
}

/* Goes through the counters that are not yet assigned to a replay of the trace,
 * and assigns as many as fit to the replay number "pass". "leader" is the group
 * chosen for this replay from among the counter groups that compete for the
 * same hardware. Returns the number of counters assigned.
 */
static unsigned
fill_pass(const struct plan *plan, unsigned pass, unsigned leader)
{
   unsigned *active = g_new0(unsigned, plan->listing->groups->len + 1);
   g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
   unsigned placed = 0;
   for (unsigned i = 0; i < plan->counters->len && placed < MAX_IN_PASS; i++) {
      const struct listed_counter *counter = plan->counters->pdata[i];

      /* The list may have one counter under two names. The driver counts it
       * only once, so the second name takes no further place in the counter's
       * group.
       */
      if (plan->passes[i] == UNPLACED &&
          (g_hash_table_contains(taken, counter->original) ||
           reserve_place(plan->listing, counter, leader, active))) {
         g_hash_table_add(taken, (void *)counter->original);
         plan->passes[i] = pass;
         placed++;
      }
   }
   g_free(active);
   return placed;
}

unsigned
passes_plan(const struct listing *listing, const GPtrArray *counters,
            bool in_order, unsigned *passes)
{
   const struct plan plan = {listing, counters, passes};
   for (unsigned i = 0; i < counters->len; i++)
      passes[i] = UNPLACED;

   unsigned count = 0;
   for (unsigned placed = 0; placed < counters->len; count++)
      placed += fill_pass(&plan, count,
                          in_order && !count ? earliest_leader(&plan)
                                             : best_leader(&plan));
   return count;
}
