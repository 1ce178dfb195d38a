/* SPDX-License-Identifier: MIT */

/*
 * A listing describes the counters of the system's GL driver. Before the real
 * run, our GL layer asks the driver for them in a helper program's context,
 * through GL_INTEL_performance_query or GL_AMD_performance_monitor. A "group"
 * is a query of the first extension, or a group of the second.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/round.h"

struct listed_group {
   const char *name;
   unsigned counter_count;
   unsigned max_active;

   /* is_exclusive is set if this group of counters competes with other groups
    * for the same hardware. Each replay of a trace configures that hardware for
    * just one group. "leader" is the index of the group for which it must be
    * configured so that this group can count. That is usually this group's own
    * index.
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

   /* An entry may be just an alias, which gives one of the driver's counters a
    * GPU-independent name such as gpu_cycles. In an alias, this points to the
    * entry of the real counter. Otherwise it points to the entry itself.
    */
   const struct listed_counter *original;
};

struct listing {
   const char *renderer;
   const char *version;

   /* The driver has crocus-perf's counter code, so the known faults of stock
    * Mesa's counters do not apply. The profiler normally knows such a driver's
    * counters from its built-in definitions, and asks the driver to list them
    * only if it was built without those definitions.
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

/* Reads the list of the driver's counters from the temporary files of "round".
 * That must be a finished execution of our helper program with
 * spool_options::lists_counters set, which makes our GL layer record the list.
 * Returns NULL if the helper program created no GL context.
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

/* "counter" comes from a driver that is not ours, and "known" is
 * libcrocus-perf's definition of the counter with the same display name. This
 * gives "counter" the symbol (short name) of "known", so that the option -c
 * accepts the same symbol with every driver. If the two have the same data
 * type, it also copies the unit and the flag "additive". Does nothing if
 * another of the driver's counters already has that symbol.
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
