/* SPDX-License-Identifier: MIT */

#include "setup.h"

#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/driver.h"
#include "derived.h"
#include "known_faults.h"
#include "profiler/read/cursor.h"
#include "profiler/launch/launch.h"
#include "planning.h"
#include "selection.h"
#include "inputs.h"
#include "probe.h"
#include "profiler/api/apis.h"
#include "layers/apis.h"

/* A message names at most this many metrics, followed by "and N more". */
#define MAX_NAMED 24

/* Removes the metrics that are marked is_unwanted, and the user-defined
 * counters that read them. Returns the names of the removed metrics, as text
 * for a warning. Only metrics marked is_expected are named, such as those that
 * the user asked for. Returns NULL if there is none to name.
 */
static const char *
remove_unwanted(GPtrArray *columns)
{
   g_autoptr(GPtrArray) expected = g_ptr_array_new();
   g_autoptr(GPtrArray) dependent = g_ptr_array_new();
   FOR_EACH(struct metric, metric, columns) {
      g_autoptr(GPtrArray) operands = derived_operands(metric, columns);
      FOR_EACH(const struct metric, operand, operands)
         metric->is_unwanted |= operand->is_unwanted;
      if (metric->is_unwanted && metric->is_expected)
         g_ptr_array_add(metric->expression ? dependent : expected, metric);
   }

   const char *symbols =
      expected->len ? metrics_join(expected, MAX_NAMED) : NULL;
   if (dependent->len)
      symbols = text_printf("%s (needed to compute %s)",
                            metrics_join(expected, MAX_NAMED),
                            metrics_join(dependent, MAX_NAMED));
   for (unsigned column = columns->len; column-- > 0;) {
      if (metric_at(columns, column)->is_unwanted)
         g_ptr_array_remove_index(columns, column);
   }
   derived_drop_unread_operands(columns);
   return symbols;
}

/* Keeps only the metrics that can be measured together, with priority for
 * earlier ones, and tells the user about the rest. This is used when the
 * program or trace will run only once, so that the rest cannot be measured in a
 * further execution.
 */
static void
keep_one_round(struct profile *profile, struct catalog *catalog,
               bool were_named)
{
   const char *obstacle = NULL;
   plan_first_round(catalog, profile->columns.metrics);
   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      metric->is_unwanted = metric->round > 0;
      if (metric->is_unwanted && metric->needs_set && metric->is_expected)
         obstacle = profile->obstacle;
   }

   const char *left_out = remove_unwanted(profile->columns.metrics);
   if (left_out && were_named)
      profile_warn(profile,
                   "these counters need another metric set, and are left out "
                   "('crocus-perf replay' can measure them all): %s%s%s",
                   left_out, obstacle ? "; " : "", obstacle ? obstacle : "");
   else if (left_out)
      profile_note(profile,
                   "these default counters need another metric set, and are "
                   "left out (choose counters with -c, or measure them all "
                   "with 'crocus-perf replay'): %s%s%s",
                   left_out, obstacle ? "; " : "", obstacle ? obstacle : "");
}

static void
make_rounds(struct profile *profile, struct catalog *catalog)
{
   const unsigned count = plan_rounds(catalog, profile->columns.metrics);
   g_ptr_array_set_size(profile->rounds, 0);
   for (unsigned i = 0; i < count; i++)
      g_ptr_array_add(profile->rounds, round_new());

   FOR_EACH(struct metric, metric, profile->columns.metrics) {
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
   struct metric *check =
      list_add(profile->operands, (struct metric){"vertices", "vertices"});

   FOR_EACH(struct round, round, profile->rounds) {
      if (metrics_find(round->metrics, "vertices") == NONE)
         g_ptr_array_add(round->metrics, check);
      round->vertices_slot = metrics_find(round->metrics, "vertices");
   }
}

/* Returns the likely reasons why the driver cannot measure the metrics that are
 * about to be dropped (metric::is_unwanted), as text to append to a message.
 * The caller frees it.
 */
static char *
explain_unprovided(const struct profile *profile, const struct probe *probe)
{
   bool any_is_listed = false, any_needs_set = false, lacks_frame_time = false;
   FOR_EACH(const struct metric, metric, profile->columns.metrics) {
      if (!metric->is_unwanted)
         continue;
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
      g_string_append(
         text,
         " (the system's Mesa may have been built with other counters; try "
         "crocus-perf's own driver with --driver crocus or --driver iris)");
   if (any_needs_set && probe->has_counters)
      g_string_append(text, " (run 'crocus-perf doctor' to find out why)");
   return g_string_free(text, false);
}

/* Tries the metrics in a helper program's GL context, and removes those that
 * cannot be measured, with a warning. Returns false if the helper program
 * failed or no metric is left.
 */
static bool
drop_unprovided(struct profile *profile, struct probe *probe)
{
   /* Each element of profile->rounds is one execution of the program or trace,
    * with its own metrics. On a driver that is not ours, check only the first.
    * There may be hundreds more, and they need no check, because they measure
    * only counters that the driver itself has just listed.
    */
   const unsigned count = driver_has_module() ? profile->rounds->len : 1;
   for (unsigned i = 0; i < count; i++) {
      struct round *round = profile->rounds->pdata[i];
      struct availability findings[SPOOL_MAX_METRICS] = {0};
      if (!probe_metrics(probe, round->metrics, findings))
         return false;
      if (!probe->renderer)
         return true;

      for (unsigned slot = 0; slot < round->metrics->len; slot++) {
         struct metric *metric = metric_at(round->metrics, slot);
         metric->is_unwanted = !findings[slot].in_gl && !findings[slot].in_gles;
         metric->is_known_gap =
            !metric->is_unwanted && probe->has_gles && !findings[slot].in_gles;
      }
   }

   g_autofree char *cause = explain_unprovided(profile, probe);
   const char *missing = remove_unwanted(profile->columns.metrics);
   if (missing && !profile->columns.metrics->len) {
      cli_error(
         "nothing is left to measure: on %s, crocus-perf cannot measure %s%s",
         probe->renderer, missing, cause);
      return false;
   }
   if (missing)
      profile_warn(profile, "on %s, crocus-perf cannot measure %s%s",
                   probe->renderer, missing, cause);
   return true;
}

/* Metrics are normally tried out first in a helper program, which can take as
 * long as a short replay. That trial is skipped for a replay on a driver that
 * is not ours, if the user wants only metrics that core GL can measure, since a
 * replay is easy to repeat if a metric is missing. In that case, this function
 * drops the default metrics that need more than core GL, and returns true. It
 * returns false if the trial is needed.
 */
static bool
keep_core_without_trial(struct profile *profile)
{
   if (!profile->options.is_replay || driver_has_module())
      return false;

   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      if (metric->expression)
         continue;

      const bool is_there = strcmp(metric->symbol, "frame_time") == 0
                               ? profile->options.level == SPOOL_FRAME
                               : catalog_is_core(metric->symbol);
      if (!is_there && (metric->is_expected || metric->listed_by))
         return false;
      metric->is_unwanted = !is_there;
   }
   remove_unwanted(profile->columns.metrics);
   return true;
}

static void
warn_of_known_faults(struct profile *profile, const struct catalog *catalog,
                     const struct listing *listing)
{
   g_autoptr(GPtrArray) counters =
      catalog_listed_among(catalog, profile->columns.metrics);
   g_autoptr(GPtrArray) faults = known_faults_of(listing, counters);
   FOR_EACH(char, fault, faults) {
      cli_warning("%s", fault);
      g_ptr_array_add(profile->known_faults, fault);
   }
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
   bool names_others = false;
   FOR_EACH(const char, name, request->names)
      names_others |= !catalog_is_core(name);
   if (!driver_has_module() && names_others && !probe_listing(probe, &listing))
      return status_after_failed_trial();
   if (listing)
      catalog_take_listing(catalog, listing);
   profile->obstacle = catalog_obstacle(catalog);

   if (!select_metrics(catalog, request->names, profile->columns.metrics))
      return CLI_EXIT_USAGE;

   /* A live program runs only once, and so does a trace if the user named no
    * counters with -c. In both cases, keep only the metrics that can be
    * measured at the same time.
    */
   if (!profile->options.is_replay || !request->names->len)
      keep_one_round(profile, catalog, request->names->len > 0);
   make_rounds(profile, catalog);
   if (!keep_core_without_trial(profile) && !drop_unprovided(profile, probe))
      return status_after_failed_trial();
   make_rounds(profile, catalog);
   if (!profile_first_round(profile)->metrics->len)
      return cli_error("nothing is left to measure%s",
                       profile->columns.metrics->len
                          ? ": the derived counters read no counter"
                          : "");

   if (profile->rounds->len > 1)
      add_vertex_checks(profile);
   if (listing)
      warn_of_known_faults(profile, catalog, listing);
   if (!inputs_add(profile, catalog->gpu))
      return CLI_EXIT_USAGE;
   columns_settle(&profile->columns, context_api);
   if (profile->options.every > 1)
      profile_note(
         profile,
         "with --every %u, only one frame in %u has rows, and the totals cover "
         "only those frames. Each of the other frames was measured as a whole",
         profile->options.every, profile->options.every);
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

/* If one of the program's contexts used an API that supports neither hardware
 * counters nor --explain, returns a sentence that says so. Otherwise returns
 * NULL.
 */
static const char *
find_lack(const struct round *round)
{
   const char *lack = NULL;
   for (unsigned context = 0; !lack && context < round->context_count;
        context++) {
      struct cursor *cursor = cursor_open(round, context);
      const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
      lack = record ? apis_of_context(record->context->api)->lacks : NULL;
      cursor_close(cursor);
   }
   return lack;
}

/* Tells the user if the program's API cannot supply the chosen counters or
 * --explain. This must wait until after the run, because the metrics are chosen
 * for the GL driver before the program's API is known.
 */
static void
tell_of_lack(struct request *request)
{
   struct profile *profile = &request->profile;
   const char *lack = find_lack(profile_first_round(profile));
   if (!lack)
      return;

   bool is_asked_for = profile->options.explains, has_empty_column = false;
   FOR_EACH(const char, name, request->names)
      is_asked_for |= !strchr(name, '=') && !catalog_is_core(name);
   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      if (!metric->expression && !catalog_is_core(metric->symbol))
         has_empty_column = metric->is_known_gap = true;
   }
   if (is_asked_for || (has_empty_column && request->names->len))
      profile_warn(profile, "%s", lack);
   else if (has_empty_column)
      profile_note(profile, "%s", lack);
}

static void
tell_of_gles(struct profile *profile)
{
   g_autoptr(GPtrArray) gaps = g_ptr_array_new();
   FOR_EACH(struct metric, metric, profile->columns.metrics) {
      if (metric->is_known_gap)
         g_ptr_array_add(gaps, metric);
   }

   if (gaps->len && has_drawn_in_gles(profile_first_round(profile))) {
      const char *text =
         text_printf("the program uses GLES, where this driver cannot count %s",
                     metrics_join(gaps, MAX_NAMED));
      cli_note("%s", text);
      profile_note(profile, "%s", text);
   }
}

void
setup_tell_of_gaps(struct request *request)
{
   tell_of_gles(&request->profile);
   tell_of_lack(request);
}
