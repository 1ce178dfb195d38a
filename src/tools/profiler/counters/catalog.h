/* SPDX-License-Identifier: MIT */

/*
 * This folder decides what a run will measure, before the program starts. It
 * turns the names given to -c into metrics, checks in a trial GL context that
 * the driver can supply them, and divides them into rounds. A round is one
 * execution of the program, or one replay pass, with as many counters as the
 * hardware can count at once. Deciding all this in the command keeps the layer
 * simple, and lets a mistake be reported before the program has run. Start
 * reading at setup.c.
 *
 * A catalog knows which counters exist and what they mean. With our driver,
 * that comes from libcrocus-perf. With any other driver it comes from a
 * "listing", which is what that driver reports through its GL extensions. The
 * rest of the folder can then treat both alike.
 */

#pragma once

#include "listing.h"
#include "profiler/model/profile.h"

#define KNOWN_PLATFORMS 3

typedef struct catalog {
   /* NULL without a supported GPU, or on another driver. */
   struct crocus_perf_device *gpu;

   struct crocus_perf_device *known[KNOWN_PLATFORMS];

   /* These are used when the program runs on a driver without our counter
    * module: the supported GPU, and that driver's counters. Either may be NULL.
    */
   struct crocus_perf_device *bypassed_gpu;
   struct listing *listing;
} catalog_t;

/* Opens the catalog of the machine's GPU. Without a supported GPU it still
 * succeeds, and catalog::gpu is NULL.
 */
struct catalog *catalog_open(void);
void catalog_close(struct catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog_t, catalog_close)

/* Call this if the program will run on a driver without our counter module. The
 * GPU's counters are then no longer offered, though their names are still
 * recognized.
 */
void catalog_forget_gpu(struct catalog *catalog);

/* Adds another driver's counters. Call catalog_forget_gpu() first. The catalog
 * takes ownership of the listing.
 */
void catalog_take_listing(struct catalog *catalog, struct listing *listing);

/* Fills the empty array "metrics" with a struct metric for each name, or with
 * the default metrics if there are no names. A name of the form NAME=EXPRESSION
 * defines a derived counter. If a name is unknown, a definition is invalid or
 * there are too many metrics, prints an error and returns false.
 */
bool catalog_select(struct catalog *catalog, const GPtrArray *names,
                    GPtrArray *metrics);

/* Returns the struct listed_counter of each metric that comes from another
 * driver's listing. The caller frees the array.
 */
GPtrArray *catalog_listed_among(const struct catalog *catalog,
                                const GPtrArray *metrics);

/* Divides the metrics into as few rounds as it can, and sets each
 * metric::round. Returns the number of rounds, which is at least 1.
 */
unsigned catalog_plan(struct catalog *catalog, GPtrArray *metrics);

/* Plans for a program that runs only once. Goes through the metrics in order,
 * and sets metric::round to 0 for each that can be measured together with those
 * already accepted. The others get a higher round.
 */
void catalog_plan_first_round(struct catalog *catalog, GPtrArray *metrics);

/* Whether the driver exposes this metric as a counter in its GL performance
 * extensions.
 */
bool catalog_is_in_gl(const struct catalog *catalog,
                      const struct metric *metric);

/* If a missing permission hides hardware counters from this user, returns text
 * that says so and what to do. Otherwise returns NULL.
 */
const char *catalog_obstacle(const struct catalog *catalog);

/* Whether the profiler can measure this metric with core GL queries and the
 * CPU's clock, without a performance counter extension.
 */
bool catalog_is_core(const char *name);
