/* SPDX-License-Identifier: MIT */

#include "selection.h"

#include <crocus-perf.h>
#include <string.h>

#include "common/cli.h"
#include "common/gl_groups.h"
#include "common/nearest.h"
#include "derived.h"
#include "profiler/format/tables.h"

/* The state of select_metrics(). There can be thousands of metrics, so they are
 * also indexed by symbol.
 */
struct selection {
   const struct catalog *catalog;
   GPtrArray *metrics;
   GHashTable *by_symbol;

   /* The user-defined counters among "metrics". */
   GPtrArray *derived;
};

/* Default metrics that every driver should supply. The user gets a warning if
 * one is missing.
 */
static const char *const basic_metrics[] = {
   "gpu_time", "cpu_time", "vertices", "primitives", "fragments", NULL,
};

/* Metrics that are selected by default because the analysis uses them to find
 * the bottleneck, but that a driver may lack. If the hardware cannot count them
 * all at the same time, the earlier ones in this list have priority.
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

/* Returns the heading under which the HTML report lists a counter. For a
 * hardware counter, that is the first of the driver's GL counter groups that
 * has it.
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

   const struct listed_counter *listed =
      catalog_find_listed(catalog, counter->symbol);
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

   /* If the metric was so far measured only because a user-defined counter
    * reads it, move it to the end, so that the columns are in the order in
    * which the user named them.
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
      add_counter(selection, catalog_find(catalog, *name), true);

   /* is_expected causes a warning if a metric turns out to be unavailable. Set
    * it only if this GPU has the counter. If such a counter is unavailable, the
    * likely cause is a missing permission, which the user should hear about.
    */
   for (const char *const *name = further_metrics; *name; name++) {
      const struct crocus_perf_counter *counter = catalog_find(catalog, *name);
      if (counter)
         add_counter(selection, counter,
                     catalog_find_on_gpu(catalog, *name) != NULL);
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
          catalog_find_listed(catalog, symbol))
         g_string_append_printf(hint, "%s%s",
                                hint->len ? ", " : "; nearest: ", symbol);
   }
   if (hint->len)
      return g_strdup(hint->str);

   /* libcrocus-perf had no suggestion. Try the metrics that core GL measures,
    * and the counters that the user defined.
    */
   g_autoptr(GPtrArray) others = g_ptr_array_new();
   for (size_t i = 0; catalog_core_counter(i); i++)
      g_ptr_array_add(others, (char *)catalog_core_counter(i)->symbol);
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

/* Translates one name in a user's expression, and appends the resulting tokens
 * of reverse Polish notation to "words". The name of a counter that the user
 * defined earlier is replaced by that counter's expression. Any other counter
 * is added to the metrics to measure. If it was not among them yet, it is
 * marked as hidden, so that it gets no column in the output. Returns NULL, or
 * an error message that the caller frees.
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
      catalog_find(selection->catalog, name);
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
   if (catalog_find(selection->catalog, name))
      return "a counter has it";
   if (g_ascii_strcasecmp(name, "all") == 0)
      return "it stands for all counters";
   return field_name_is_taken(name) ? "the outputs have a field of that name"
                                    : NULL;
}

/* Adds the counter that NAME=EXPRESSION defines. If the definition is invalid,
 * prints an error and returns false.
 */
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
select_metrics(struct catalog *catalog, const GPtrArray *names,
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
      const struct crocus_perf_counter *counter = catalog_find(catalog, name);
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

   /* The layer can measure at most SPOOL_MAX_METRICS metrics. One of those is
    * reserved for "vertices", which is used to check that all replays of a
    * trace drew the same. The counters of a driver that is not ours need no
    * check here, because passes_plan() limits their number in each replay.
    */
   const bool fits = catalog->listing || metrics->len < SPOOL_MAX_METRICS;
   if (!fits)
      cli_error("at most %d metrics can be measured; name fewer with -c",
                SPOOL_MAX_METRICS - 1);
   return all_known && fits;
}
