/* SPDX-License-Identifier: MIT */

/*
 * Finding the fewest metric sets that supply all counters is the set cover
 * problem, which we solve by branch and bound. Nearly every counter is in
 * either one set or most sets. So we branch on the counter that is in the
 * fewest, which leaves little to search.
 */

#include "oa_plan.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* After this many steps the search for the fewest metric sets stops, and the
 * best plan so far is used. Intel's metric sets take a few hundred steps; only
 * hundreds of overlapping user-defined sets can reach the limit.
 */
#define MAX_STEPS 200000

struct need {
   uint16_t counter;
   uint16_t set_count; /* how many metric sets supply the counter */
   uint16_t covered;   /* how many of the sets chosen so far supply it */
};

struct search {
   const struct oa_metrics *metrics;
   struct need *needs; /* sorted by set_count, lowest first */
   unsigned need_count;
   int *chosen;
   int *best;
   unsigned best_count;
   unsigned steps;
};

static int
next_set(const struct oa_metrics *metrics, int after, uint16_t counter)
{
   return oa_next_set(metrics, after, (struct oa_selection){&counter, 1});
}

static int
compare_needs(const void *left, const void *right)
{
   const struct need *a = left, *b = right;
   return a->set_count != b->set_count ? a->set_count - b->set_count
                                       : a->counter - b->counter;
}

static void
cover(struct search *search, int set, int change)
{
   for (unsigned i = 0; i < search->need_count; i++) {
      if (oa_counter_equation(search->metrics, set, search->needs[i].counter))
         search->needs[i].covered += change;
   }
}

static void
extend(struct search *search, unsigned depth, unsigned first)
{
   while (first < search->need_count && search->needs[first].covered)
      first++;
   if (first == search->need_count) {
      memcpy(search->best, search->chosen, depth * sizeof(*search->best));
      search->best_count = depth;
      return;
   }

   const uint16_t counter = search->needs[first].counter;
   for (int set = next_set(search->metrics, OA_NO_SET, counter);
        set != OA_NO_SET && depth + 1 < search->best_count &&
        ++search->steps < MAX_STEPS;
        set = next_set(search->metrics, set, counter)) {
      search->chosen[depth] = set;
      cover(search, set, 1);
      extend(search, depth + 1, first);
      cover(search, set, -1);
   }
}

/* Fills search->needs with one entry for each selected counter that can be
 * measured only under a metric set (a configuration of the counter hardware).
 * Counters that the fewest sets supply come first. On entry the array must be
 * zeroed, and have room for all counters of this GPU model.
 */
static void
list_needs(struct search *search, struct oa_selection selection)
{
   const struct oa_metrics *metrics = search->metrics;

   for (unsigned i = 0; i < selection.count; i++) {
      const uint16_t counter = selection.counters[i];
      struct need *need = &search->needs[counter];
      if (need->set_count || oa_counter_equation(metrics, OA_NO_SET, counter))
         continue;

      need->counter = counter;
      for (int set = OA_NO_SET;
           (set = next_set(metrics, set, counter)) != OA_NO_SET;)
         need->set_count++;
   }

   for (unsigned i = 0; i < metrics->platform->counter_count; i++) {
      if (search->needs[i].set_count)
         search->needs[search->need_count++] = search->needs[i];
   }
   qsort(search->needs, search->need_count, sizeof(*search->needs),
         compare_needs);
}

int
oa_plan_passes(const struct oa_metrics *metrics, struct oa_selection selection,
               unsigned *passes)
{
   const struct oa_platform *platform = metrics->platform;
   struct search search = {
      .metrics = metrics,
      .needs = calloc(platform->counter_count, sizeof(*search.needs)),
      .chosen = calloc(platform->set_count + 1, sizeof(*search.chosen)),
      .best = calloc(platform->set_count + 1, sizeof(*search.best)),
      .best_count = UINT_MAX,
   };
   int count = -1;

   if (search.needs && search.chosen && search.best) {
      list_needs(&search, selection);
      extend(&search, 0, 0);

      for (unsigned i = 0; i < selection.count; i++) {
         passes[i] = 0;
         while (passes[i] < search.best_count &&
                !oa_counter_equation(metrics, search.best[passes[i]],
                                     selection.counters[i]))
            passes[i]++;
      }
      count = search.best_count ? (int)search.best_count : selection.count > 0;
   }
   free(search.best);
   free(search.chosen);
   free(search.needs);
   return count;
}
