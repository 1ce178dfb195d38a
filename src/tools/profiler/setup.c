/* SPDX-License-Identifier: MIT */

#include "setup.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

#include "common/cli.h"
#include "common/driver.h"
#include "cursor.h"
#include "launch.h"
#include "metrics.h"

/* What a trial context made of one metric. */
struct finding {
   bool in_gl;
   bool in_gles;
};

struct probe {
   char *path;
   const char *platform;
   const struct profile *profile;
   char *renderer; /* NULL if no context could be made */
   bool has_gles;
   bool has_counters;
};

static void
read_probe(struct probe *probe, const struct round *round,
           struct finding *findings)
{
   for (unsigned context = 0; context < round->context_count; context++) {
      struct cursor *cursor = cursor_open(round, context);
      const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
      if (record) {
         const bool is_gles = record->context->api == SPOOL_API_GLES;
         g_free(probe->renderer);
         probe->renderer = g_utf8_make_valid(record->texts[0], -1);
         probe->has_gles |= is_gles;
         for (unsigned slot = 0; slot < round->metrics->len; slot++) {
            const uint8_t provider = record->providers[slot];
            probe->has_counters |= provider == SPOOL_PROVIDER_COUNTERS;
            *(is_gles ? &findings[slot].in_gles : &findings[slot].in_gl) =
               provider != SPOOL_PROVIDER_NONE;
         }
      }
      cursor_close(cursor);
   }
}

/* Sets a finding for each of the round's metrics. False if we cannot go on. */
static bool
run_probe(struct probe *probe, struct round *round, bool uses_our_driver,
          struct finding *findings)
{
   const struct launch launch = {
      .command = (char *[]){probe->path, (char *)probe->platform, NULL},
      .uses_our_driver = uses_our_driver,
      .hides_output = true,
      .keeps_errors = true,
   };
   launch_round(&launch, round, &probe->profile->options);
   if (!launch_has_started() || launch_interruption())
      return false;

   read_probe(probe, round, findings);
   round_discard_spool(round);
   return true;
}

/* Our Mesa has no other driver, so the program gets it only if it works. */
static bool
our_driver_answers(void *data)
{
   struct probe *probe = data;
   struct metric gpu_time = {.symbol = "gpu_time", .name = "gpu_time"};
   struct round *round = round_new();
   g_ptr_array_add(round->metrics, &gpu_time);
   run_probe(probe, round, true, &(struct finding){0});
   round_free(round);

   const bool answers = probe->renderer != NULL;
   g_clear_pointer(&probe->renderer, g_free);
   return answers;
}

static void
append_name(GString *list, const struct metric *metric)
{
   g_string_append_printf(list, "%s%s", list->len ? ", " : "", metric->symbol);
}

/* A live program runs once: it gets what fits beside the metrics before it. */
static void
keep_one_round(struct profile *profile, struct catalog *catalog)
{
   g_autoptr(GPtrArray) kept = g_ptr_array_new();
   g_autoptr(GString) left_out = g_string_new(NULL);

   for (unsigned column = 0; column < profile->metrics->len;) {
      struct metric *metric = metric_at(profile->metrics, column);
      g_ptr_array_add(kept, metric);
      if (catalog_plan(catalog, kept) == 1) {
         column++;
         continue;
      }
      if (metric->is_expected)
         append_name(left_out, metric);
      g_ptr_array_remove_index(kept, kept->len - 1);
      g_ptr_array_remove_index(profile->metrics, column);
   }
   if (left_out->len)
      cli_warning("these counters need another metric set, and are left out "
                  "('crocus-perf replay' can take them all): %s",
                  left_out->str);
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

static const char *
hint_for(const struct probe *probe, const GString *missing)
{
   if (strcmp(missing->str, "frame_time") == 0)
      return " (it needs --per frame)";
   return probe->has_counters ? " ('crocus-perf doctor' checks permissions)"
                              : "";
}

/* Takes out of the columns what no provider has. False after an error. */
static bool
drop_unprovided(struct profile *profile, struct probe *probe)
{
   g_autoptr(GString) missing = g_string_new(NULL);

   for (unsigned i = 0; i < profile->rounds->len; i++) {
      struct round *round = profile->rounds->pdata[i];
      struct finding findings[SPOOL_MAX_METRICS] = {0};
      if (!run_probe(probe, round, profile->uses_our_driver, findings))
         return false;
      if (!probe->renderer)
         return true;

      for (unsigned slot = 0; slot < round->metrics->len; slot++) {
         struct metric *metric = metric_at(round->metrics, slot);
         if (!findings[slot].in_gl && !findings[slot].in_gles) {
            if (metric->is_expected)
               append_name(missing, metric);
            g_ptr_array_remove(profile->metrics, metric);
         } else if (probe->has_gles && !findings[slot].in_gles) {
            metric->is_known_gap = true;
         }
      }
   }

   if (missing->len)
      cli_warning("on %s no provider has %s%s", probe->renderer, missing->str,
                  hint_for(probe, missing));
   return true;
}

static int
choose_metrics(struct request *request, struct probe *probe)
{
   struct profile *profile = &request->profile;
   g_autoptr(catalog_t) catalog = catalog_open();
   if (!driver_decide(our_driver_answers, probe, &profile->uses_our_driver))
      return EXIT_FAILURE;
   if (!profile->uses_our_driver)
      catalog_forget_gpu(catalog);

   if (!catalog_select(catalog, request->names, profile))
      return CLI_EXIT_USAGE;

   /* The default is what one round can give, in a replay too. */
   if (!profile->options.is_replay || !request->names->len)
      keep_one_round(profile, catalog);
   make_rounds(profile, catalog);
   if (!drop_unprovided(profile, probe))
      return launch_interruption() ? 128 + launch_interruption() : EXIT_FAILURE;
   if (!profile->metrics->len)
      return cli_error("nothing is left to measure");

   make_rounds(profile, catalog);
   if (profile->rounds->len > 1)
      add_vertex_checks(profile);
   catalog_add_inputs(catalog, profile);
   profile->is_simulated = driver_is_simulated();
   profile->driver_used = driver_name();
   return REQUEST_CONTINUE;
}

/* Stays connected until we exit. An X server resets when its last client
 * leaves, and after the probe it would turn the program away meanwhile.
 */
static bool
hold_display(void)
{
   static xcb_connection_t *connection;
   connection = xcb_connect(NULL, NULL);
   return !xcb_connection_has_error(connection);
}

int
setup_profile(struct request *request)
{
   g_autofree char *path = cli_private_path("layer/probe");
   if (!path)
      return EXIT_FAILURE;

   /* The display decides the driver: under Xvfb it is not the GPU's. */
   const bool is_headless =
      request->profile.options.is_replay || driver_is_simulated() ||
      g_strcmp0(getenv("EGL_PLATFORM"), "surfaceless") == 0 || !hold_display();
   struct probe probe = {
      .path = path,
      .platform = is_headless ? "surfaceless" : "x11",
      .profile = &request->profile,
   };
   launch_hold_signals();
   const int status = choose_metrics(request, &probe);
   g_free(probe.renderer);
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
      has_drawn = record && record->context->api == SPOOL_API_GLES &&
                  cursor_next_of(cursor, SPOOL_ROW);
      cursor_close(cursor);
   }
   return has_drawn;
}

void
setup_tell_of_gaps(const struct request *request)
{
   const struct profile *profile = &request->profile;
   g_autoptr(GString) missing = g_string_new(NULL);
   for (unsigned column = 0; column < profile->metrics->len; column++) {
      if (metric_at(profile->metrics, column)->is_known_gap)
         append_name(missing, metric_at(profile->metrics, column));
   }
   if (missing->len && has_drawn_in_gles(profile_first_round(profile)))
      cli_note("the program uses GLES, where this driver cannot count %s",
               missing->str);
}
