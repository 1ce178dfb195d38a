/* SPDX-License-Identifier: MIT */

/*
 * Set cover, by branch and bound. Nearly every counter has either one set or
 * most of them, so branching on the counter with the fewest leaves little to
 * search.
 */

#include "oa_plan.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Intel's sets take a few hundred steps. Past this many, which only hundreds of
 * overlapping sets of a user's own can reach, the best plan so far stands.
 */
#define MAX_STEPS 200000

struct need {
   uint16_t counter;
   uint16_t set_count; /* that supply it */
   uint16_t covered;   /* by so many of the chosen sets */
};

struct search {
   const struct oa_metrics *metrics;
   struct need *needs; /* the scarcest first */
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

/* Each counter that needs a set, once. needs[] has room for all, zeroed. */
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
