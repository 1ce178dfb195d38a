/* SPDX-License-Identifier: MIT */

/* Sums of the measured costs by shader program, render pass, debug group, draw,
 * kernel and transfer. The function key_of in struct api decides which totals a
 * measurement belongs to. */

#pragma once

#include "profiler/model/api.h"

struct totals {
   const struct profile *profile;
   GPtrArray *items[TOTAL_KIND_COUNT]; /* lists of struct total, by id */
   /* The totals of `items` that have measurements, costliest first. Transfers
    * are in the order of their keys instead. */
   GPtrArray *ranked[TOTAL_KIND_COUNT];
   GHashTable *by_key[TOTAL_KIND_COUNT];

   /* The cost of all rendering work, and that of all commands of queues. A
    * total's `share` is relative to one of these. */
   double of_contexts;
   double of_queues;

   /* The combined traits of all shader programs. They are assumed for a render
    * pass or a frame that was measured whole, because it is not known which
    * programs that used. */
   struct code_traits any_traits;
};

/* Each struct total that is created later belongs to profile->pool, and so
 * outlives totals_clear(). */
void totals_init(struct totals *totals, const struct profile *profile);
void totals_clear(struct totals *totals);

/* Sets row->ids to the totals that the measurement belongs to, creating them if
 * necessary. Call it before total_of() and totals_add(). */
void totals_identify(struct totals *totals, struct row *row);

/* Returns the total of that kind, such as the shader program's, to which the
 * measurement belongs, or NULL if there is none. */
static inline struct total *
total_of(const struct totals *totals, const struct row *row,
         enum total_kind kind)
{
   return list_at(totals->items[kind], row->ids[kind]);
}

void totals_add(struct totals *totals, const struct row *row);

/* Sets the totals' names, ranks, means and shares. Call it after the last
 * totals_add(). */
void totals_finish(struct totals *totals);
