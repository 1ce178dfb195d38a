/* SPDX-License-Identifier: MIT */

#include "setup.h"

#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/driver.h"
#include "counters/derived.h"
#include "counters/known_faults.h"
#include "cursor.h"
#include "launch.h"
#include "metrics.h"
#include "probe.h"
#include "layers/apis.h"

/* A message names so many metrics, and counts the rest. */
#define MAX_NAMED 24

static char *
join_symbols(const GPtrArray *metrics)
{
   GString *list = g_string_new(NULL);
   for (unsigned i = 0; i < MIN(metrics->len, MAX_NAMED); i++)
      g_string_append_printf(list, "%s%s", i ? ", " : "",
                             metric_at(metrics, i)->symbol);
   if (metrics->len > MAX_NAMED)
      g_string_append_printf(list, " and %u more", metrics->len - MAX_NAMED);
   return g_string_free(list, false);
}

static bool
reads_any(const struct metric *metric, const GPtrArray *columns,
          GHashTable *unwanted)
{
   g_autoptr(GPtrArray) operands = derived_operands(metric, columns);
   for (unsigned i = 0; i < operands->len; i++) {
      if (g_hash_table_contains(unwanted, operands->pdata[i]))
         return true;
   }
   return false;
}

/* Takes the metrics of the set out of the columns, and the derived counters
 * that read them. Returns the symbols of those that the user expects, or NULL
 * if there are none.
 */
static char *
remove_columns(struct profile *profile, GHashTable *unwanted)
{
   g_autoptr(GPtrArray) all = g_steal_pointer(&profile->metrics);
   g_autoptr(GPtrArray) expected = g_ptr_array_new();
   g_autoptr(GPtrArray) dependent = g_ptr_array_new();
   g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(metric_free);
   profile->metrics = g_ptr_array_new_with_free_func(metric_free);
   g_ptr_array_set_free_func(all, NULL);

   for (unsigned i = 0; i < all->len; i++) {
      struct metric *metric = metric_at(all, i);
      const bool is_unwanted = g_hash_table_contains(unwanted, metric);
      const bool is_dependent = reads_any(metric, all, unwanted);
      g_ptr_array_add(is_unwanted || is_dependent ? removed : profile->metrics,
                      metric);
      if (is_unwanted && metric->is_expected)
         g_ptr_array_add(expected, metric);
      if (is_dependent)
         g_ptr_array_add(dependent, metric);
   }
   derived_drop_unread_operands(profile->metrics);
   if (!dependent->len)
      return expected->len ? join_symbols(expected) : NULL;

   g_autofree char *operands = join_symbols(expected);
   g_autofree char *derived = join_symbols(dependent);
   return g_strdup_printf("%s, without which there is no %s", operands,
                          derived);
}

/* What a message about the metrics of the set must add about permission. */
static const char *
obstacle_to(const struct profile *profile, GHashTable *metrics)
{
   GHashTableIter each;
   g_hash_table_iter_init(&each, metrics);
   for (void *metric; g_hash_table_iter_next(&each, &metric, NULL);) {
      if (((struct metric *)metric)->needs_set &&
          ((struct metric *)metric)->is_expected)
         return profile->obstacle;
   }
   return NULL;
}

/* A live program runs once: it gets what fits beside the metrics before it. */
static void
keep_one_round(struct profile *profile, struct catalog *catalog,
               bool were_named)
{
   g_autoptr(GHashTable) later = g_hash_table_new(NULL, NULL);
   catalog_plan_first_round(catalog, profile->metrics);
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      if (metric_at(profile->metrics, column)->round)
         g_hash_table_add(later, metric_at(profile->metrics, column));
   }

   const char *obstacle = obstacle_to(profile, later);
   g_autofree char *left_out = remove_columns(profile, later);
   if (left_out && were_named)
      profile_warn(profile,
                   "these counters need another metric set, and are left out "
                   "('crocus-perf replay' can take them all): %s%s%s",
                   left_out, obstacle ? "; " : "", obstacle ? obstacle : "");
}

static void
make_rounds(struct profile *profile, struct catalog *catalog)
{
   const unsigned count = catalog_plan(catalog, profile->metrics);
   g_ptr_array_set_size(profile->rounds, 0);
   for (unsigned i = 0; i < count; i++)
      g_ptr_array_add(profile->rounds, round_new());

   for (unsigned column = 0; column < profile->metrics->len; column++) {
      struct metric *metric = metric_at(profile->metrics, column);
      struct round *round = profile->rounds->pdata[metric->round];
      if (metric->expression)
         continue;
      metric->slot = round->metrics->len;
      g_ptr_array_add(round->metrics, metric);
   }
}

static void
add_vertex_checks(struct profile *profile)
{
   profile->check_metric = g_new0(struct metric, 1);
   profile->check_metric->symbol = g_strdup("vertices");
   profile->check_metric->name = g_strdup("vertices");

   for (unsigned i = 0; i < profile->rounds->len; i++) {
      struct round *round = profile->rounds->pdata[i];
      if (metrics_find(round->metrics, "vertices") == NO_COLUMN)
         g_ptr_array_add(round->metrics, profile->check_metric);
      round->vertices_slot = metrics_find(round->metrics, "vertices");
   }
}

/* Why no provider has these metrics, as the end of a sentence. */
static char *
explain_unprovided(const struct profile *profile, const struct probe *probe,
                   GHashTable *unprovided)
{
   bool any_is_listed = false, any_needs_set = false, lacks_frame_time = false;
   GHashTableIter each;
   g_hash_table_iter_init(&each, unprovided);
   for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
      const struct metric *metric = key;
      any_is_listed |= metric->listed_by != SPOOL_PROVIDER_NONE;
      any_needs_set |= metric->is_expected && metric->needs_set;
      lacks_frame_time |=
         metric->is_expected && strcmp(metric->symbol, "frame_time") == 0;
   }

   GString *text = g_string_new(NULL);
   if (lacks_frame_time)
      g_string_append(text, " (frame_time needs --per frame)");
   if (any_is_listed)
      g_string_append(text, " (the driver refuses to start them; another "
                            "process may be using them)");
   if (any_needs_set && profile->obstacle)
      g_string_append_printf(text, "; %s", profile->obstacle);
   if (!profile->obstacle && !lacks_frame_time && driver_has_module() &&
       !driver_is_private())
      g_string_append(text,
                      " (the system's Mesa may have been built with other "
                      "counters; --driver chooses our crocus or iris)");
   if (any_needs_set && probe->has_counters)
      g_string_append(text, " ('crocus-perf doctor' checks the GPU)");
   return g_string_free(text, false);
}

/* Takes out of the columns what no provider has. False after an error. */
static bool
drop_unprovided(struct profile *profile, struct probe *probe)
{
   g_autoptr(GHashTable) unprovided = g_hash_table_new(NULL, NULL);

   /* Another driver's later rounds, which may be hundreds, hold only what it
    * has just listed.
    */
   const unsigned count = driver_has_module() ? profile->rounds->len : 1;
   for (unsigned i = 0; i < count; i++) {
      struct round *round = profile->rounds->pdata[i];
      struct finding findings[SPOOL_MAX_METRICS] = {0};
      if (!probe_metrics(probe, round->metrics, findings))
         return false;
      if (!probe->renderer)
         return true;

      for (unsigned slot = 0; slot < round->metrics->len; slot++) {
         struct metric *metric = metric_at(round->metrics, slot);
         if (!findings[slot].in_gl && !findings[slot].in_gles)
            g_hash_table_add(unprovided, metric);
         else if (probe->has_gles && !findings[slot].in_gles)
            metric->is_known_gap = true;
      }
   }

   g_autofree char *cause = explain_unprovided(profile, probe, unprovided);
   g_autofree char *missing = remove_columns(profile, unprovided);
   if (missing && !profile->metrics->len) {
      cli_error("nothing is left to measure: on %s no provider has %s%s",
                probe->renderer, missing, cause);
      return false;
   }
   if (missing)
      profile_warn(profile, "on %s no provider has %s%s", probe->renderer,
                   missing, cause);
   return true;
}

/* A trial context can take as long as a short replay, and nobody has to play
 * that again if a metric turns out to be missing. So where only core GL is
 * asked for, we count on it. False if more is asked for.
 */
static bool
keep_core_without_trial(struct profile *profile)
{
   if (!profile->options.is_replay || driver_has_module())
      return false;

   g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      struct metric *metric = metric_at(profile->metrics, column);
      if (metric->expression)
         continue;

      const bool is_there = strcmp(metric->symbol, "frame_time") == 0
                               ? profile->options.level == SPOOL_FRAME
                               : catalog_is_core(metric->symbol);
      if (!is_there && (metric->is_expected || metric->listed_by))
         return false;
      if (!is_there)
         g_hash_table_add(others, metric);
   }
   g_free(remove_columns(profile, others));
   return true;
}

static void
warn_of_known_faults(struct profile *profile, const struct catalog *catalog,
                     const struct listing *listing)
{
   g_autoptr(GPtrArray) counters =
      catalog_listed_among(catalog, profile->metrics);
   g_autoptr(GPtrArray) faults = known_faults_of(listing, counters);
   json_t *texts = json_array();
   for (unsigned i = 0; i < faults->len; i++) {
      cli_warning("%s", (const char *)faults->pdata[i]);
      json_array_append_new(texts, json_string(faults->pdata[i]));
   }
   json_object_set_new(profile->facts, "known_faults", texts);
}

static int
status_after_failed_trial(void)
{
   return launch_interruption() ? 128 + launch_interruption() : EXIT_FAILURE;
}

static int
choose_metrics(struct request *request, struct probe *probe)
{
   struct profile *profile = &request->profile;
   g_autoptr(catalog_t) catalog = catalog_open();
   if (!driver_decide(profile->options.is_replay))
      return EXIT_FAILURE;
   if (!driver_has_module())
      catalog_forget_gpu(catalog);

   struct listing *listing = NULL;
   if (!driver_has_module() && catalog_needs_listing(request->names) &&
       !probe_listing(probe, &listing))
      return status_after_failed_trial();
   if (listing)
      catalog_take_listing(catalog, listing);
   profile->obstacle = catalog_obstacle(catalog);

   if (!catalog_select(catalog, request->names, profile->metrics))
      return CLI_EXIT_USAGE;

   /* The default is what one round can give, in a replay too. */
   if (!profile->options.is_replay || !request->names->len)
      keep_one_round(profile, catalog, request->names->len > 0);
   make_rounds(profile, catalog);
   if (!keep_core_without_trial(profile) && !drop_unprovided(profile, probe))
      return status_after_failed_trial();
   make_rounds(profile, catalog);
   if (!profile_first_round(profile)->metrics->len)
      return cli_error(
         "nothing is left to measure%s",
         profile->metrics->len ? ": the derived counters read no counter" : "");

   if (profile->rounds->len > 1)
      add_vertex_checks(profile);
   if (listing)
      warn_of_known_faults(profile, catalog, listing);
   if (!catalog_add_inputs(catalog, profile))
      return CLI_EXIT_USAGE;
   profile->driver_offered = driver_name();
   profile->system_has_module = driver_has_module() && !driver_is_private();
   return REQUEST_CONTINUE;
}

int
setup_profile(struct request *request)
{
   struct probe probe;
   const int status = probe_init(&probe, &request->profile.options)
                         ? choose_metrics(request, &probe)
                         : EXIT_FAILURE;
   probe_clear(&probe);
   return status;
}

static bool
has_drawn_in_gles(const struct round *round)
{
   bool has_drawn = false;
   for (unsigned context = 0; !has_drawn && context < round->context_count;
        context++) {
      struct cursor *cursor = cursor_open(round, context);
      const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
      has_drawn = record && record->context->api == LAYER_API_GLES &&
                  cursor_next_of(cursor, SPOOL_ROW);
      cursor_close(cursor);
   }
   return has_drawn;
}

void
setup_tell_of_gaps(const struct request *request)
{
   const struct profile *profile = &request->profile;
   g_autoptr(GPtrArray) gaps = g_ptr_array_new();
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      if (metric_at(profile->metrics, column)->is_known_gap)
         g_ptr_array_add(gaps, metric_at(profile->metrics, column));
   }
   g_autofree char *missing = join_symbols(gaps);
   if (gaps->len && has_drawn_in_gles(profile_first_round(profile)))
      cli_note("the program uses GLES, where this driver cannot count %s",
               missing);
}
