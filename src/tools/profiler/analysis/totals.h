/* SPDX-License-Identifier: MIT */

/* Adds rows up by what they belong to. The API's descriptor says what that is.
 */

#pragma once

#include "profiler/model/api.h"

struct totals {
   const struct profile *profile;
   GPtrArray *items[TOTAL_KIND_COUNT];  /* struct total, by id */
   GPtrArray *ranked[TOTAL_KIND_COUNT]; /* those with rows, costliest first */
   GHashTable *by_key[TOTAL_KIND_COUNT];

   /* What shares are shares of: the cost of all contexts' or all queues' rows.
    */
   double of_contexts;
   double of_queues;

   /* The most of any program, for rows that do not tell theirs. */
   struct code_traits any_traits;
};

/* The totals themselves are in the profile's pool. */
void totals_init(struct totals *totals, const struct profile *profile);
void totals_clear(struct totals *totals);

/* Sets row::ids. The other functions take a row that has them. */
void totals_identify(struct totals *totals, struct row *row);

/* NULL if the row belongs to none. */
static inline struct total *
total_of(const struct totals *totals, const struct row *row,
         enum total_kind kind)
{
   return list_at(totals->items[kind], row->ids[kind]);
}

void totals_add(struct totals *totals, const struct row *row);

/* After the last row: names and ranks them, and works out means and shares. */
void totals_finish(struct totals *totals);
