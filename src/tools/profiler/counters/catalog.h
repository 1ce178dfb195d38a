/* SPDX-License-Identifier: MIT */

/* Names, meanings and plans: from libcrocus-perf, or as another driver lists
 * them.
 */

#pragma once

#include "listing.h"
#include "profiler/model/profile.h"

#define KNOWN_PLATFORMS 3

typedef struct catalog {
   struct crocus_perf_device *gpu; /* NULL if there is none */
   struct crocus_perf_device *known[KNOWN_PLATFORMS];

   /* Where the program runs on another driver. Either may be NULL. */
   struct crocus_perf_device *bypassed_gpu;
   struct listing *listing;
} catalog_t;

/* That of the machine's GPU, if crocus can drive it. */
struct catalog *catalog_open(void);
void catalog_close(struct catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog_t, catalog_close)

/* For when the program will run on another driver all the same. */
void catalog_forget_gpu(struct catalog *catalog);

/* After catalog_forget_gpu(). The catalog frees the listing. */
void catalog_take_listing(struct catalog *catalog, struct listing *listing);

/* Fills the empty array with a struct metric for each name, or with the default
 * ones if there are none. A name may also define a derived counter. False after
 * a message about an unknown name or a wrong definition.
 */
bool catalog_select(struct catalog *catalog, const GPtrArray *names,
                    GPtrArray *metrics);

/* The struct listed_counter of each metric that has one. */
GPtrArray *catalog_listed_among(const struct catalog *catalog,
                                const GPtrArray *metrics);

/* Sets each metric::round. Returns the fewest rounds, at least one. */
unsigned catalog_plan(struct catalog *catalog, GPtrArray *metrics);

/* Sets metric::round to 0 for just those that fit beside the ones before. */
void catalog_plan_first_round(struct catalog *catalog, GPtrArray *metrics);

/* Whether a GL client finds the metric among the driver's counters. */
bool catalog_is_in_gl(const struct catalog *catalog,
                      const struct metric *metric);

/* Names the permission that keeps OA counters from this user, and its cure.
 * NULL if none does.
 */
const char *catalog_obstacle(const struct catalog *catalog);

/* Whether the metric needs no driver's counters. */
bool catalog_is_core(const char *name);
