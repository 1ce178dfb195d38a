/* SPDX-License-Identifier: MIT */

/*
 * A listing describes the counters of the system's GL driver. The layer reads
 * them before the run, in a context of its own, through
 * GL_INTEL_performance_query or GL_AMD_performance_monitor. A "group" is a
 * query of the first extension, or a group of the second.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/round.h"

struct listed_group {
   const char *name;
   unsigned counter_count;
   unsigned max_active;

   /* Some groups compete for the same hardware, so each replay of a trace gives
    * that hardware to just one group. If is_exclusive is set, this group can
    * count only in a replay that gives it to the group with the index "leader",
    * which is usually this group itself.
    */
   bool is_exclusive;
   unsigned leader;
};

struct listed_counter {
   /* The counter's description, in the form that libcrocus-perf uses for its
    * own. about.name is the driver's name for the counter. The members for the
    * counter's index and maximum are not set.
    */
   struct crocus_perf_counter about;

   /* The indices (unsigned) of the driver's groups that have this counter. */
   GArray *groups;

   /* If this entry is only a GPU-independent name, such as gpu_cycles, for one
    * of the driver's counters, this points to that counter. Otherwise it points
    * to the entry itself.
    */
   const struct listed_counter *original;
};

struct listing {
   const char *renderer;
   const char *version;

   /* The driver has crocus-perf's counter code, so the known faults of stock
    * Mesa's counters do not apply. Such a driver is asked for its counters only
    * by a build of the profiler that has no definitions of them.
    */
   bool has_module;

   /* The GL extension that lists the counters, or SPOOL_PROVIDER_NONE if the
    * driver has no counters.
    */
   enum spool_provider provider;

   GArray *groups;      /* struct listed_group */
   GPtrArray *counters; /* struct listed_counter */

   /* Maps format_name_key() of each symbol and name to its counter. */
   GHashTable *by_name;
};

/* Reads the list of the driver's counters from the files that the layer wrote
 * in "round", an execution of a helper program with
 * spool_options::lists_counters set. Returns NULL if that program created no GL
 * context.
 */
struct listing *listing_read(const struct round *round);
void listing_free(struct listing *listing);

/* Finds a counter by symbol or name, ignoring spaces and case. Returns NULL if
 * there is none.
 */
const struct listed_counter *listing_find(const struct listing *listing,
                                          const char *name);

/* Returns the index of the group with this name, or -1. */
int listing_find_group(const struct listing *listing, const char *name);

/* Gives one of the driver's counters the symbol of "known", which is
 * libcrocus-perf's counter of the same name, so that -c accepts the same symbol
 * on either driver. If their types match, it also copies the unit and whether
 * values add up. Does nothing if another counter already has that symbol.
 */
void listing_adopt(struct listing *listing, struct listed_counter *counter,
                   const struct crocus_perf_counter *known);

/* Adds a GPU-independent name, such as gpu_cycles, for one of the driver's
 * counters.
 */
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
