/* SPDX-License-Identifier: MIT */

/* The counters of a driver that is not ours, as its provider listed them in a
 * trial context.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/round.h"

struct listed_group {
   const char *name;
   unsigned counter_count;
   unsigned max_active;

   /* An exclusive group counts only in the passes that are given to its leader,
    * which is itself or another exclusive group.
    */
   bool is_exclusive;
   unsigned leader;
};

struct listed_counter {
   /* The name is the driver's. It has no index and no maximum. */
   struct crocus_perf_counter about;
   GArray *groups; /* unsigned: each one that supplies it */

   /* For a portable metric, the counter that it stands for; else itself. */
   const struct listed_counter *original;
};

struct listing {
   const char *renderer;
   const char *version;
   bool
      has_module; /* it is ours, but this build has no library to describe it */
   enum spool_provider provider; /* SPOOL_PROVIDER_NONE without counters */
   GArray *groups;               /* struct listed_group */
   GPtrArray *counters;          /* struct listed_counter */

   GHashTable *by_name; /* by symbols and names */
};

/* From a round that ran with `lists_counters`. NULL if it made no context. */
struct listing *listing_read(const struct round *round);
void listing_free(struct listing *listing);

/* By symbol or name, whatever its spaces and letter case. NULL if there is
 * none. */
const struct listed_counter *listing_find(const struct listing *listing,
                                          const char *name);

/* Its index, or -1. */
int listing_find_group(const struct listing *listing, const char *name);

/* Gives a counter the symbol, unit and additivity that our tables have for its
 * name, unless another counter has that symbol.
 */
void listing_adopt(struct listing *listing, struct listed_counter *counter,
                   const struct crocus_perf_counter *known);

/* Adds a portable metric that stands for a counter. */
void listing_add_alias(struct listing *listing,
                       const struct listed_counter *original,
                       const char *symbol, const char *unit);

static inline const struct listed_group *
listing_group(const struct listing *listing, unsigned index)
{
   return &g_array_index(listing->groups, struct listed_group, index);
}

static inline bool
counter_is_in_group(const struct listed_counter *counter, unsigned group)
{
   for (unsigned i = 0; i < counter->groups->len; i++) {
      if (g_array_index(counter->groups, unsigned, i) == group)
         return true;
   }
   return false;
}
