/* SPDX-License-Identifier: MIT */

/* Adds rows up by shader program, pass, debug group, draw, kernel and transfer.
 * api::key_of decides which totals a row belongs to.
 */

#pragma once

#include "profiler/model/api.h"

struct totals {
   const struct profile *profile;
   GPtrArray *items[TOTAL_KIND_COUNT];  /* struct total, by id */
   GPtrArray *ranked[TOTAL_KIND_COUNT]; /* those with rows, costliest first */
   GHashTable *by_key[TOTAL_KIND_COUNT];

   /* The cost of all rows of contexts and of queues, which is 100% for
    * total::share.
    */
   double of_contexts;
   double of_queues;

   /* The combined traits of all shader programs. They are assumed for a pass or
    * a frame, whose row does not say which programs it used.
    */
   struct code_traits any_traits;
};

/* The profile's pool owns the totals, so they outlive totals_clear(). */
void totals_init(struct totals *totals, const struct profile *profile);
void totals_clear(struct totals *totals);

/* Sets row::ids, which the functions below need. */
void totals_identify(struct totals *totals, struct row *row);

/* Returns NULL if the row belongs to no total of that kind. */
static inline struct total *
total_of(const struct totals *totals, const struct row *row,
         enum total_kind kind)
{
   return list_at(totals->items[kind], row->ids[kind]);
}

void totals_add(struct totals *totals, const struct row *row);

/* Call this after the last row, to set names, ranks, means and shares. */
void totals_finish(struct totals *totals);
