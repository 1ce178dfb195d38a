/* SPDX-License-Identifier: MIT */

#include "catalog.h"

#include <crocus-perf.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/gl_groups.h"
#include "common/nearest.h"
#include "common/permission.h"
#include "derived.h"
#include "known_faults.h"
#include "passes.h"
#include "portable.h"
#include "profiler/format/tables.h"

/* Names are also looked up in these GPUs' tables. A real counter that this
 * machine lacks can then be reported as unavailable, and not as a typo.
 */
static const char *const known_platforms[KNOWN_PLATFORMS] = {"hsw", "bdw",
                                                             "chv"};

/* The state of catalog_select(). There can be thousands of metrics, so they are
 * also indexed by symbol.
 */
struct selection {
   const struct catalog *catalog;
   GPtrArray *metrics;
   GHashTable *by_symbol;
   GPtrArray *derived; /* the derived counters among "metrics" */
};

#define CORE(symbol_, unit_, text)                                             \
   {                                                                           \
      .symbol = (symbol_), .name = (symbol_), .unit = (unit_),                 \
      .additive = true, .description = (text)                                  \
   }

/* The metrics that need only core GL queries or the CPU's clock. The counter
 * tables also describe the last four, but a profiler-only build has no tables.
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

/* Default metrics that every driver should supply. The user gets a warning if
 * one is missing.
 */
static const char *const basic_metrics[] = {
   "gpu_time", "cpu_time", "vertices", "primitives", "fragments", NULL,
};

/* The other default metrics, which the analysis uses to find the bottleneck.
 * They are measured as far as they fit into one round.
 */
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

   /* These stay NULL in a profiler-only build, which has no counter tables. */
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

static const struct crocus_perf_counter *
find_on_gpu(const struct catalog *catalog, const char *name)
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

/* Looks the name up in another driver's listing. Core metrics are always
 * measured with core GL, even if the driver has a counter of the same name.
 */
static const struct listed_counter *
find_listed(const struct catalog *catalog, const char *name)
{
   return catalog->listing && !catalog_is_core(name)
             ? listing_find(catalog->listing, name)
             : NULL;
}

static const struct crocus_perf_counter *
find_counter(const struct catalog *catalog, const char *name)
{
   const struct listed_counter *listed = find_listed(catalog, name);
   if (listed)
      return &listed->about;

   const struct crocus_perf_counter *counter = find_in_tables(catalog, name);
   if (!counter)
      counter = find_core(name);

   /* The counter may have come from another GPU's table. GL identifies counters
    * by display name, so prefer this GPU's counter with the same display name,
    * even if its symbol differs.
    */
   const struct crocus_perf_counter *namesake =
      counter ? find_on_gpu(catalog, counter->name) : NULL;
   return namesake ? namesake : counter;
}

/* Returns the heading under which to show a counter. One that belongs to
 * several metric sets is shown under the first.
 */
static const char *
group_of(const struct catalog *catalog,
         const struct crocus_perf_counter *counter)
{
   if (counter->kind == CROCUS_PERF_KIND_STATISTIC)
      return "Pipeline Statistics";
   g_autoptr(GPtrArray) groups = gl_groups_of(catalog->gpu, counter);
   return groups->len ? groups->pdata[0] : "Portable Metrics";
}

static struct metric *
make_metric(const struct catalog *catalog,
            const struct crocus_perf_counter *counter)
{
   struct metric *metric = g_new(struct metric, 1);
   *metric = (struct metric){
      .symbol = text_keep(counter->symbol),
      .name = text_keep(counter->name),
      .unit = text_keep(counter->unit),
      .description = text_keep(counter->description),
      .is_raw = counter->kind == CROCUS_PERF_KIND_RAW,
      .is_additive = counter->additive,
      .needs_set = counter->needs_set,
   };

   const struct listed_counter *listed = find_listed(catalog, counter->symbol);
   if (listed)
      metric->listed_by = catalog->listing->provider;
   metric->group =
      text_keep(listed && listed->original == listed
                   ? listing_group(catalog->listing,
                                   g_array_index(listed->groups, unsigned, 0))
                        ->name
                   : group_of(catalog, counter));
   return metric;
}

static struct metric *
find_or_add(const struct selection *selection,
            const struct crocus_perf_counter *counter, bool is_hidden)
{
   struct metric *metric =
      g_hash_table_lookup(selection->by_symbol, counter->symbol);
   if (!metric) {
      metric = make_metric(selection->catalog, counter);
      metric->is_hidden = is_hidden;
      g_ptr_array_add(selection->metrics, metric);
      g_hash_table_insert(selection->by_symbol, (char *)metric->symbol, metric);
   }
   return metric;
}

static void
add_counter(const struct selection *selection,
            const struct crocus_perf_counter *counter, bool is_expected)
{
   struct metric *metric = find_or_add(selection, counter, false);
   metric->is_expected |= is_expected;

   /* If the metric was so far only a hidden operand of a derived counter, move
    * it to the end, so that the columns are in the order in which the user
    * named them.
    */
   unsigned column;
   if (metric->is_hidden &&
       g_ptr_array_find(selection->metrics, metric, &column))
      g_ptr_array_add(selection->metrics,
                      g_ptr_array_steal_index(selection->metrics, column));
   metric->is_hidden = false;
}

static void
add_default(const struct selection *selection)
{
   const struct catalog *catalog = selection->catalog;
   for (const char *const *name = basic_metrics; *name; name++)
      add_counter(selection, find_counter(catalog, *name), true);

   /* Mark these as expected only if the GPU has them. If one is then missing,
    * the likely cause is a missing permission, which the user should hear
    * about.
    */
   for (const char *const *name = further_metrics; *name; name++) {
      const struct crocus_perf_counter *counter = find_counter(catalog, *name);
      if (counter)
         add_counter(selection, counter, find_on_gpu(catalog, *name) != NULL);
   }
}

static void
add_all(const struct selection *selection)
{
   const struct catalog *catalog = selection->catalog;
   add_default(selection);

   const struct crocus_perf_counter *counter;
   for (size_t i = 0;
        catalog->gpu && (counter = crocus_perf_get_counter(catalog->gpu, i));
        i++)
      add_counter(selection, counter, true);

   for (unsigned i = 0; catalog->listing && i < catalog->listing->counters->len;
        i++) {
      const struct listed_counter *listed =
         catalog->listing->counters->pdata[i];
      add_counter(selection, &listed->about, true);
   }
}

/* Returns "; nearest: ..." with names that are similar to an unknown one, or
 * "". The caller frees it.
 */
static char *
suggest(const struct selection *selection, const char *name)
{
   const struct catalog *catalog = selection->catalog;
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
   for (size_t i = 0; i < count; i++) {
      const char *symbol = nearest[i]->symbol;
      if (!catalog->listing || catalog_is_core(symbol) ||
          find_listed(catalog, symbol))
         g_string_append_printf(hint, "%s%s",
                                hint->len ? ", " : "; nearest: ", symbol);
   }
   if (hint->len)
      return g_strdup(hint->str);

   /* libcrocus-perf had no suggestion. Try the core metrics and the user's
    * derived counters too.
    */
   g_autoptr(GPtrArray) others = g_ptr_array_new();
   for (size_t i = 0; i < G_N_ELEMENTS(core_counters); i++)
      g_ptr_array_add(others, (char *)core_counters[i].symbol);
   for (unsigned i = 0; i < selection->derived->len; i++)
      g_ptr_array_add(others, (char *)metric_at(selection->derived, i)->symbol);
   return nearest_hint(name, others);
}

static char *
describe_unknown(const struct selection *selection, const char *name)
{
   const struct catalog *catalog = selection->catalog;
   g_autofree char *hint = suggest(selection, name);
   GString *text = g_string_new(NULL);
   g_string_printf(text, "no counter or metric is called '%s'%s", name, hint);
   if (strpbrk(name, "+*/("))
      g_string_append(text, "; a derived counter is written NAME=EXPRESSION");
   else if (catalog->listing)
      g_string_append(
         text,
         "; 'crocus-perf --driver system list' shows this driver's counters");
   if (catalog->listing && catalog_obstacle(catalog))
      g_string_append_printf(text, "; %s", catalog_obstacle(catalog));
   return g_string_free(text, false);
}

static const struct metric *
find_derived(const struct selection *selection, const char *name)
{
   FOR_EACH(const struct metric, metric, selection->derived) {
      if (g_ascii_strcasecmp(metric->symbol, name) == 0)
         return metric;
   }
   return NULL;
}

/* An expression_resolver. The name of an earlier derived counter is replaced by
 * that counter's expression. Any other counter is added to the selection as a
 * hidden operand.
 */
static char *
resolve_operand(const char *name, GPtrArray *words, void *data)
{
   const struct selection *selection = data;
   const struct metric *earlier = find_derived(selection, name);
   if (earlier) {
      for (unsigned i = 0; i < earlier->words->len; i++)
         g_ptr_array_add(words, g_strdup(earlier->words->pdata[i]));
      return NULL;
   }

   const struct crocus_perf_counter *counter =
      find_counter(selection->catalog, name);
   if (!counter)
      return describe_unknown(selection, name);
   find_or_add(selection, counter, true)->is_expected = true;
   g_ptr_array_add(words,
                   g_strdup_printf("%c%s", OPERAND_MARK, counter->symbol));
   return NULL;
}

static const char *
refuse_name(const char *name, void *data)
{
   const struct selection *selection = data;
   if (find_derived(selection, name))
      return "another derived counter has it";
   if (find_counter(selection->catalog, name))
      return "a counter has it";
   if (g_ascii_strcasecmp(name, "all") == 0)
      return "it stands for all counters";
   return field_name_is_taken(name) ? "the outputs have a field of that name"
                                    : NULL;
}

/* If the definition is invalid, prints an error and returns false. */
static bool
add_derived(struct selection *selection, const char *definition)
{
   const struct derived_scope scope = {resolve_operand, refuse_name, selection};
   struct metric *metric = derived_define(definition, &scope);
   if (!metric)
      return false;
   g_ptr_array_add(selection->metrics, metric);
   g_ptr_array_add(selection->derived, metric);
   return true;
}

bool
catalog_select(struct catalog *catalog, const GPtrArray *names,
               GPtrArray *metrics)
{
   g_autoptr(GHashTable) by_symbol = g_hash_table_new(g_str_hash, g_str_equal);
   g_autoptr(GPtrArray) derived = g_ptr_array_new();
   struct selection selection = {catalog, metrics, by_symbol, derived};
   if (!names->len)
      add_default(&selection);

   bool all_known = true;
   for (unsigned i = 0; i < names->len; i++) {
      const char *name = names->pdata[i];
      const struct crocus_perf_counter *counter = find_counter(catalog, name);
      if (counter) {
         add_counter(&selection, counter, true);
      } else if (g_ascii_strcasecmp(name, "all") == 0) {
         add_all(&selection);
      } else if (strchr(name, '=')) {
         /* Stop at the first bad definition. The following names may refer to
          * it, or be pieces of it that were split off at a comma, and would
          * only cause more errors.
          */
         if (!add_derived(&selection, name))
            return false;
      } else if (!find_derived(&selection, name)) {
         g_autofree char *cause = describe_unknown(&selection, name);
         cli_error("%s", cause);
         all_known = false;
      }
   }

   /* One slot in each round is reserved for "vertices", which is used to check
    * that all replay passes drew the same. Another driver's counters need no
    * check here, because passes_plan() limits the size of each round.
    */
   const bool fits = catalog->listing || metrics->len < SPOOL_MAX_METRICS;
   if (!fits)
      cli_error("at most %d metrics can be measured; name fewer with -c",
                SPOOL_MAX_METRICS - 1);
   return all_known && fits;
}

GPtrArray *
catalog_listed_among(const struct catalog *catalog, const GPtrArray *metrics)
{
   GPtrArray *counters = g_ptr_array_new();
   FOR_EACH(const struct metric, metric, metrics) {
      if (metric->listed_by)
         g_ptr_array_add(counters,
                         (void *)find_listed(catalog, metric->symbol));
   }
   return counters;
}

static unsigned
plan_listed(const struct catalog *catalog, GPtrArray *metrics, bool in_order)
{
   g_autoptr(GPtrArray) counters = catalog_listed_among(catalog, metrics);
   g_autofree unsigned *rounds = g_new(unsigned, counters->len + 1);
   const unsigned count =
      passes_plan(catalog->listing, counters, in_order, rounds);

   for (unsigned column = 0, next = 0; column < metrics->len; column++) {
      struct metric *metric = metric_at(metrics, column);
      metric->round = metric->listed_by ? rounds[next++] : 0;
   }
   return MAX(count, 1);
}

unsigned
catalog_plan(struct catalog *catalog, GPtrArray *metrics)
{
   if (catalog->listing)
      return plan_listed(catalog, metrics, false);

   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   g_autoptr(GPtrArray) planned = g_ptr_array_new();
   FOR_EACH(struct metric, metric, metrics) {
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
catalog_plan_first_round(struct catalog *catalog, GPtrArray *metrics)
{
   if (catalog->listing) {
      plan_listed(catalog, metrics, true);
      return;
   }

   g_autoptr(GPtrArray) kept = g_ptr_array_new();
   for (unsigned column = 0; column < metrics->len; column++) {
      g_ptr_array_add(kept, metric_at(metrics, column));
      if (catalog_plan(catalog, kept) > 1) {
         g_ptr_array_remove_index(kept, kept->len - 1);
         metric_at(metrics, column)->round = 1;
      }
   }
   catalog_plan(catalog, kept);
}

bool
catalog_is_in_gl(const struct catalog *catalog, const struct metric *metric)
{
   return metric->listed_by || find_on_gpu(catalog, metric->symbol);
}
