/* SPDX-License-Identifier: MIT */

#include "catalog.h"

#include <crocus-perf.h>
#include <string.h>

#include "common/permission.h"
#include "known_faults.h"
#include "portable.h"

/* A counter name that the user gives is looked up not only on this machine's
 * GPU, but also among the counters of Haswell, Broadwell and Cherryview. A real
 * counter that this machine lacks can then be reported as unavailable, and not
 * as a typo.
 */
static const char *const known_platforms[KNOWN_PLATFORMS] = {"hsw", "bdw",
                                                             "chv"};

#define CORE(symbol_, unit_, text)                                             \
   {                                                                           \
      .symbol = (symbol_), .name = (symbol_), .unit = (unit_),                 \
      .additive = true, .description = (text)                                  \
   }

/* The metrics that need only core GL queries or the CPU's clock. libcrocus-perf
 * defines the last four too. They are repeated here because the profiler can be
 * built without that library's counter definitions.
 */
static const struct crocus_perf_counter core_counters[] = {
   CORE("cpu_time", "ns",
        "Time that passed on the program's thread: in the call of a draw, from "
        "the start of a pass to its end, or from one swap's return to the call "
        "of the next."),
   CORE("frame_time", "ns", "Time from one swap's return to the next one's."),
   CORE("gpu_time", "ns", "Time that the GPU spent on the measured work."),
   CORE("vertices", "vertices", "Vertices submitted."),
   CORE("primitives", "primitives", "Primitives submitted."),
   CORE("fragments", "fragments", "Fragments shaded."),
};

struct catalog *
catalog_open(void)
{
   struct catalog *catalog = g_new0(struct catalog, 1);
   if (crocus_perf_open(NULL, &catalog->gpu) != CROCUS_PERF_OK)
      catalog->gpu = NULL;

   /* Load the counter definitions of the known GPU models, to recognise names
    * that this GPU lacks. The entries of catalog->known stay NULL if the
    * profiler was built without those definitions.
    */
   for (unsigned i = 0; i < G_N_ELEMENTS(known_platforms); i++)
      crocus_perf_open_catalog(known_platforms[i], &catalog->known[i]);
   return catalog;
}

void
catalog_close(struct catalog *catalog)
{
   crocus_perf_close(catalog->gpu);
   crocus_perf_close(catalog->bypassed_gpu);
   listing_free(catalog->listing);
   for (unsigned i = 0; i < G_N_ELEMENTS(known_platforms); i++)
      crocus_perf_close(catalog->known[i]);
   g_free(catalog);
}

void
catalog_forget_gpu(struct catalog *catalog)
{
   catalog->bypassed_gpu = g_steal_pointer(&catalog->gpu);
}

const char *
catalog_obstacle(const struct catalog *catalog)
{
   return catalog->listing ? known_obstacle_of(catalog->listing)
                           : permission_obstacle(catalog->gpu);
}

const struct crocus_perf_counter *
catalog_find_on_gpu(const struct catalog *catalog, const char *name)
{
   return catalog->gpu ? crocus_perf_find_counter(catalog->gpu, name) : NULL;
}

static const struct crocus_perf_counter *
find_in_tables(const struct catalog *catalog, const char *name)
{
   const struct crocus_perf_device *gpu =
      catalog->gpu ? catalog->gpu : catalog->bypassed_gpu;
   const struct crocus_perf_counter *counter =
      gpu ? crocus_perf_find_counter(gpu, name) : NULL;
   for (unsigned i = 0; !counter && i < G_N_ELEMENTS(known_platforms); i++) {
      if (catalog->known[i])
         counter = crocus_perf_find_counter(catalog->known[i], name);
   }
   return counter;
}

static const struct crocus_perf_counter *
find_core(const char *name)
{
   for (size_t i = 0; i < G_N_ELEMENTS(core_counters); i++) {
      if (g_ascii_strcasecmp(name, core_counters[i].symbol) == 0)
         return &core_counters[i];
   }
   return NULL;
}

const struct crocus_perf_counter *
catalog_core_counter(size_t index)
{
   return index < G_N_ELEMENTS(core_counters) ? &core_counters[index] : NULL;
}

bool
catalog_is_core(const char *name)
{
   return find_core(name) != NULL;
}

void
catalog_take_listing(struct catalog *catalog, struct listing *listing)
{
   catalog->listing = listing;
   const bool is_intel = strstr(listing->renderer, "Intel") != NULL;
   for (unsigned i = 0; is_intel && i < listing->counters->len; i++) {
      struct listed_counter *counter = listing->counters->pdata[i];
      const struct crocus_perf_counter *known =
         find_in_tables(catalog, counter->about.name);
      if (known)
         listing_adopt(listing, counter, known);
   }
   portable_add_metrics(listing);
}

const struct listed_counter *
catalog_find_listed(const struct catalog *catalog, const char *name)
{
   return catalog->listing && !catalog_is_core(name)
             ? listing_find(catalog->listing, name)
             : NULL;
}

const struct crocus_perf_counter *
catalog_find(const struct catalog *catalog, const char *name)
{
   const struct listed_counter *listed = catalog_find_listed(catalog, name);
   if (listed)
      return &listed->about;

   const struct crocus_perf_counter *counter = find_in_tables(catalog, name);
   if (!counter)
      counter = find_core(name);

   /* The look-up also searches the counters of other GPU models, so "counter"
    * may belong to one of those. GL identifies counters by display name, so
    * prefer this GPU's counter with the same display name, even if its symbol
    * differs.
    */
   const struct crocus_perf_counter *namesake =
      counter ? catalog_find_on_gpu(catalog, counter->name) : NULL;
   return namesake ? namesake : counter;
}

GPtrArray *
catalog_listed_among(const struct catalog *catalog, const GPtrArray *metrics)
{
   GPtrArray *counters = g_ptr_array_new();
   FOR_EACH(const struct metric, metric, metrics) {
      if (metric->listed_by)
         g_ptr_array_add(counters,
                         (void *)catalog_find_listed(catalog, metric->symbol));
   }
   return counters;
}

bool
catalog_is_in_gl(const struct catalog *catalog, const struct metric *metric)
{
   return metric->listed_by || catalog_find_on_gpu(catalog, metric->symbol);
}
