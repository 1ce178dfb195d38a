/* SPDX-License-Identifier: MIT */

/*
 * This folder decides what a run will measure, before the program starts. It
 * turns the names given to -c into metrics, checks in a trial GL context that
 * the driver can supply them, and divides them into rounds. A round is one
 * execution of the program, or one replay pass, with as many counters as the
 * hardware can count at once. Deciding all this in crocus-perf itself keeps the
 * layer, which runs inside the program, simple, and lets a mistake be reported
 * before the program has run. Start reading at setup.c.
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
   /* The machine's GPU. It is NULL if libcrocus-perf does not support the GPU,
    * or if the program will run on a driver that is not ours.
    */
   struct crocus_perf_device *gpu;

   struct crocus_perf_device *known[KNOWN_PLATFORMS];

   /* These two members are used when the program runs on a GL driver that lacks
    * crocus-perf's support for hardware counters. bypassed_gpu is the machine's
    * GPU, or NULL if libcrocus-perf does not support it. Its counters cannot be
    * measured through such a driver, and it is kept only so that their names
    * are still recognised. "listing" has the counters that the driver itself
    * reports, or is NULL.
    */
   struct crocus_perf_device *bypassed_gpu;
   struct listing *listing;
} catalog_t;

/* Opens the catalog of the counters that the machine's GPU has. Without a
 * supported GPU it still succeeds, and catalog::gpu is NULL.
 */
struct catalog *catalog_open(void);
void catalog_close(struct catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog_t, catalog_close)

/* Call this if the program will run on a GL driver that lacks crocus-perf's
 * support for hardware counters, such as unpatched Mesa. The counters that
 * libcrocus-perf knows for the GPU are then no longer offered, though their
 * names are still recognized.
 */
void catalog_forget_gpu(struct catalog *catalog);

/* Adds the counters that a driver other than ours reports through GL. Call
 * catalog_forget_gpu() first. The catalog takes ownership of the listing.
 */
void catalog_take_listing(struct catalog *catalog, struct listing *listing);

/* Finds a counter, or a basic metric such as cpu_time, by symbol or name, even
 * if only another GPU has it. Returns NULL if the name is unknown.
 */
const struct crocus_perf_counter *catalog_find(const struct catalog *catalog,
                                               const char *name);

/* Returns the counter with this name that crocus-perf's own driver can measure
 * on the machine's GPU, or NULL if there is none.
 */
const struct crocus_perf_counter *
catalog_find_on_gpu(const struct catalog *catalog, const char *name);

/* Looks the name up among the counters that a driver other than ours has listed
 * through GL, and returns NULL if it is not there. It also returns NULL for a
 * metric that core GL can measure, such as gpu_time, so that a driver's counter
 * of the same name does not replace it.
 */
const struct listed_counter *catalog_find_listed(const struct catalog *catalog,
                                                 const char *name);

/* Some of the struct metric in "metrics" may be counters that a driver other
 * than ours reports through a GL extension. Returns the driver's description
 * (struct listed_counter) of each of these, in the order of "metrics". The
 * caller frees the array.
 */
GPtrArray *catalog_listed_among(const struct catalog *catalog,
                                const GPtrArray *metrics);

/* Whether the driver offers this metric as a counter through
 * GL_INTEL_performance_query or GL_AMD_performance_monitor.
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

/* Enumerates the metrics that need only core GL queries or the CPU's clock.
 * Returns NULL if the index is past the last one.
 */
const struct crocus_perf_counter *catalog_core_counter(size_t index);
