/* SPDX-License-Identifier: MIT */

#include "passes.h"

#define UNPLACED UINT_MAX
#define NO_GROUP UINT_MAX

/* One replay of a trace gets at most this many of the driver's counters, to
 * leave room within SPOOL_MAX_METRICS for the metrics that core GL measures.
 */
#define MAX_IN_PASS (SPOOL_MAX_METRICS / 2)

struct plan {
   const struct listing *listing;
   const GPtrArray *counters;
   unsigned *passes;
};

/* Of the counter groups that compete for the same hardware, only one, the
 * leader, can be chosen for each replay. Returns the leader that supplies the
 * most of the counters that are not yet assigned to a replay, or NO_GROUP if
 * none is needed.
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

/* Of the counter groups that compete for the same hardware, only one, the
 * leader, can be chosen for each replay. Returns the leader for the first
 * replay, giving priority to earlier counters. Each counter in turn narrows the
 * candidates to those that can supply it, unless that would leave none.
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

/* Tries to fit the counter into one replay. Each of the driver's groups allows
 * only so many active counters, and "active" has the number that each already
 * has. Some groups also compete for the same hardware, which this replay gives
 * to the group "leader". Returns false if no usable group with this counter has
 * room.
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

/* Assigns as many of the remaining counters as fit to the replay number "pass",
 * and returns how many it assigned.
 */
static unsigned
fill_pass(const struct plan *plan, unsigned pass, unsigned leader)
{
   unsigned *active = g_new0(unsigned, plan->listing->groups->len + 1);
   g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
   unsigned placed = 0;
   for (unsigned i = 0; i < plan->counters->len && placed < MAX_IN_PASS; i++) {
      const struct listed_counter *counter = plan->counters->pdata[i];

      /* Two names for the same counter count only once towards its group's
       * limit.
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
