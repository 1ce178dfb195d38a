/* SPDX-License-Identifier: MIT */

/* Sums of the measured costs by shader program, render pass, debug group, draw,
 * kernel and transfer. The function key_of in struct api decides which totals a
 * measurement belongs to. */

#pragma once

#include "profiler/model/api.h"

struct totals {
   const struct profile *profile;
   GPtrArray *items[TOTAL_KIND_COUNT]; /* lists of struct total, by id */
   /* The entries of `items` to which any measurement was added, costliest
    * first. Transfers are in a fixed order of their directions instead. */
   GPtrArray *ranked[TOTAL_KIND_COUNT];
   GHashTable *by_key[TOTAL_KIND_COUNT];

   /* `of_contexts` is the cost of all rendering work, and `of_queues` that of
    * all commands of compute queues. The `share` of a struct total is its cost
    * divided by one of these. */
   double of_contexts;
   double of_queues;

   /* The worst case over all of the profile's shader programs: how much any of
    * them samples textures, and whether any has a tessellation or geometry
    * shader. It is used to find the bottleneck of a render pass or frame that
    * was measured whole, since it is not known which programs ran in that. */
   struct code_traits any_traits;
};

/* Prepares empty sums of the profile's costs. Each struct total that is added
 * later belongs to profile->pool, and so outlives totals_clear(). */
void totals_init(struct totals *totals, const struct profile *profile);
void totals_clear(struct totals *totals);

/* Finds the sums that the measurement `row` counts towards, such as its shader
 * program's and its render pass's, and stores their ids in row->ids. Missing
 * sums are created. Call this before total_of() and totals_add(). */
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

/* Completes the summed costs of the shader programs, passes, kernels and so on:
 * it sets their names, means and shares, and sorts them into totals->ranked.
 * Call it after the last totals_add(). */
void totals_finish(struct totals *totals);
