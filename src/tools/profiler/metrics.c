/* SPDX-License-Identifier: MIT */

#include "metrics.h"

#include <crocus-perf.h>
#include <stdlib.h>

#include "common/cli.h"
#include "inputs.h"

/* Without a GPU, and for what it lacks, these still tell a name from a typo. */
static const char *const known_platforms[] = {"hsw", "bdw", "chv"};

struct catalog {
   struct crocus_perf_device *gpu; /* NULL if there is none */
   struct crocus_perf_device *known[G_N_ELEMENTS(known_platforms)];
};

static const struct crocus_perf_counter cpu_counters[] = {
   {
      .symbol = "cpu_time",
      .name = "cpu_time",
      .unit = "ns",
      .additive = true,
      .description = "Time that passed on the program's thread: in the call of "
                     "a draw, from the start of a pass to its end, or from one "
                     "swap's return to the call of the next.",
   },
   {
      .symbol = "frame_time",
      .name = "frame_time",
      .unit = "ns",
      .additive = true,
      .description = "Time from one swap's return to the next one's.",
   },
};

/* What core GL counts, for a build that has no tables of Intel's. */
static const struct crocus_perf_counter core_gl_counters[] = {
   {.symbol = "gpu_time",
    .name = "gpu_time",
    .unit = "ns",
    .additive = true,
    .description = "Time that the GPU spent on the measured work."},
   {.symbol = "vertices",
    .name = "vertices",
    .unit = "vertices",
    .additive = true,
    .description = "Vertices submitted."},
   {.symbol = "primitives",
    .name = "primitives",
    .unit = "primitives",
    .additive = true,
    .description = "Primitives submitted."},
   {.symbol = "fragments",
    .name = "fragments",
    .unit = "fragments",
    .additive = true,
    .description = "Fragments shaded."},
};

/* Every driver should have these, so the user is told if one is missing. */
static const char *const basic_metrics[] = {
   "gpu_time", "cpu_time", "vertices", "primitives", "fragments", NULL,
};

/* The rest of the default, where there is room: what the verdict rests on. */
static const char *const further_metrics[] = {
   "frame_time",
   "vertex_cycles",
   "fragment_cycles",
   "memory_read_bytes",
   "memory_write_bytes",
   "texels",
   "SamplersBusy",
   "SamplerBottleneck",
   "EuActive",
   "EuStall",
   NULL,
};

struct catalog *
catalog_open(void)
{
   struct catalog *catalog = g_new0(struct catalog, 1);
   if (crocus_perf_open(NULL, &catalog->gpu) != CROCUS_PERF_OK)
      catalog->gpu = NULL;

   /* They stay NULL in a build of the profiler alone. */
   for (unsigned i = 0; i < G_N_ELEMENTS(known_platforms); i++)
      crocus_perf_open_catalog(known_platforms[i], &catalog->known[i]);
   return catalog;
}

void
catalog_close(struct catalog *catalog)
{
   crocus_perf_close(catalog->gpu);
   for (unsigned i = 0; i < G_N_ELEMENTS(known_platforms); i++)
      crocus_perf_close(catalog->known[i]);
   g_free(catalog);
}

bool
catalog_has_gpu(const struct catalog *catalog)
{
   return catalog->gpu != NULL;
}

void
catalog_forget_gpu(struct catalog *catalog)
{
   crocus_perf_close(catalog->gpu);
   catalog->gpu = NULL;
}

static const struct crocus_perf_counter *
find_on_gpu(const struct catalog *catalog, const char *name)
{
   return catalog->gpu ? crocus_perf_find_counter(catalog->gpu, name) : NULL;
}

static const struct crocus_perf_counter *
find_counter(const struct catalog *catalog, const char *name)
{
   for (unsigned i = 0; i < G_N_ELEMENTS(cpu_counters); i++) {
      if (g_ascii_strcasecmp(name, cpu_counters[i].symbol) == 0)
         return &cpu_counters[i];
   }

   const struct crocus_perf_counter *counter = find_on_gpu(catalog, name);
   for (unsigned i = 0; !counter && i < G_N_ELEMENTS(known_platforms); i++) {
      if (catalog->known[i])
         counter = crocus_perf_find_counter(catalog->known[i], name);
   }
   for (unsigned i = 0; !counter && i < G_N_ELEMENTS(core_gl_counters); i++) {
      if (g_ascii_strcasecmp(name, core_gl_counters[i].symbol) == 0)
         counter = &core_gl_counters[i];
   }

   /* GL goes by the display name, which this GPU may have under another symbol.
    */
   const struct crocus_perf_counter *namesake =
      counter ? find_on_gpu(catalog, counter->name) : NULL;
   return namesake ? namesake : counter;
}

/* One of Intel's counters goes by the first set that lists it. */
static const char *
group_of(const struct catalog *catalog,
         const struct crocus_perf_counter *counter)
{
   static const char *const groups[] = {
      [CROCUS_PERF_KIND_STATISTIC] = "Pipeline Statistics",
      [CROCUS_PERF_KIND_STATUS] = "Monitor Status",
      [CROCUS_PERF_KIND_RAW] = "Raw Counters",
      [CROCUS_PERF_KIND_PORTABLE] = "Portable Metrics",
      [CROCUS_PERF_KIND_EXTRA] = "Extra Metrics",
   };
   if (counter->kind != CROCUS_PERF_KIND_HARDWARE)
      return groups[counter->kind];

   const struct crocus_perf_set *set;
   for (size_t i = 0;
        catalog->gpu && (set = crocus_perf_get_set(catalog->gpu, i)); i++) {
      for (size_t listed = 0; listed < set->counter_count; listed++) {
         if (set->counters[listed] == counter)
            return set->name;
      }
   }
   return groups[CROCUS_PERF_KIND_PORTABLE];
}

static void
add_counter(const struct catalog *catalog, GPtrArray *metrics,
            const struct crocus_perf_counter *counter, bool is_expected)
{
   int column = metrics_find(metrics, counter->symbol);
   if (column == NO_COLUMN) {
      struct metric *metric = g_new0(struct metric, 1);
      metric->symbol = g_strdup(counter->symbol);
      metric->name = g_strdup(counter->name);
      metric->unit = g_strdup(counter->unit);
      metric->description = g_strdup(counter->description);
      metric->group = g_strdup(group_of(catalog, counter));
      metric->is_raw = counter->kind == CROCUS_PERF_KIND_RAW;
      metric->is_additive = counter->additive;
      metric->needs_set = counter->needs_set;
      column = (int)metrics->len;
      g_ptr_array_add(metrics, metric);
   }
   metric_at(metrics, column)->is_expected |= is_expected;
}

static void
add_default(const struct catalog *catalog, GPtrArray *metrics)
{
   for (const char *const *name = basic_metrics; *name; name++)
      add_counter(catalog, metrics, find_counter(catalog, *name), true);

   /* On a GPU that has them, only a missing permission takes them away. */
   for (const char *const *name = further_metrics; *name; name++) {
      const struct crocus_perf_counter *counter = find_counter(catalog, *name);
      if (counter)
         add_counter(catalog, metrics, counter,
                     find_on_gpu(catalog, *name) != NULL);
   }
}

static void
add_all(const struct catalog *catalog, GPtrArray *metrics)
{
   add_default(catalog, metrics);

   const struct crocus_perf_counter *counter;
   for (size_t i = 0;
        catalog->gpu && (counter = crocus_perf_get_counter(catalog->gpu, i));
        i++)
      add_counter(catalog, metrics, counter, true);
}

static void
report_unknown(const struct catalog *catalog, const char *name)
{
   const bool gpu_has_counters =
      catalog->gpu && crocus_perf_device_info(catalog->gpu)->counter_count;
   const struct crocus_perf_counter *nearest[3];
   const struct crocus_perf_device *device =
      gpu_has_counters ? catalog->gpu : catalog->known[0];
   const size_t count = device
                           ? crocus_perf_nearest_counters(device, name, nearest,
                                                          G_N_ELEMENTS(nearest))
                           : 0;

   g_autoptr(GString) hint = g_string_new(NULL);
   for (size_t i = 0; i < count; i++)
      g_string_append_printf(hint, "%s%s",
                             i ? ", " : "; nearest: ", nearest[i]->symbol);
   cli_error("no counter or metric is called '%s'%s", name, hint->str);
}

bool
catalog_select(struct catalog *catalog, const GPtrArray *names,
               struct profile *profile)
{
   if (!names->len)
      add_default(catalog, profile->metrics);

   bool all_known = true;
   for (unsigned i = 0; i < names->len; i++) {
      const char *name = names->pdata[i];
      const struct crocus_perf_counter *counter = find_counter(catalog, name);
      if (counter) {
         add_counter(catalog, profile->metrics, counter, true);
      } else if (g_ascii_strcasecmp(name, "all") == 0) {
         add_all(catalog, profile->metrics);
      } else {
         report_unknown(catalog, name);
         all_known = false;
      }
   }

   /* One slot is kept for the check of vertex counts. */
   if (profile->metrics->len >= SPOOL_MAX_METRICS)
      cli_error("at most %d metrics can be measured", SPOOL_MAX_METRICS - 1);
   return all_known && profile->metrics->len < SPOOL_MAX_METRICS;
}

unsigned
catalog_plan(struct catalog *catalog, GPtrArray *metrics)
{
   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   g_autoptr(GPtrArray) planned = g_ptr_array_new();
   for (unsigned column = 0; column < metrics->len; column++) {
      struct metric *metric = metric_at(metrics, column);
      const struct crocus_perf_counter *counter =
         find_on_gpu(catalog, metric->symbol);
      metric->round = 0;
      if (counter) {
         g_ptr_array_add(counters, (void *)counter);
         g_ptr_array_add(planned, metric);
      }
   }
   if (!counters->len)
      return 1;

   g_autofree size_t *rounds = g_new(size_t, counters->len);
   size_t round_count;
   if (crocus_perf_plan_passes(
          catalog->gpu,
          (const struct crocus_perf_counter *const *)counters->pdata,
          counters->len, rounds, &round_count) != CROCUS_PERF_OK)
      exit(cli_error("%s", crocus_perf_last_error()));

   for (unsigned i = 0; i < planned->len; i++)
      metric_at(planned, i)->round = rounds[i];
   return MAX(round_count, 1);
}

void
catalog_add_inputs(const struct catalog *catalog, struct profile *profile)
{
   if (catalog->gpu)
      inputs_add(profile, catalog->gpu);
}
