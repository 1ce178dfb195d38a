/* SPDX-License-Identifier: MIT */

/*
 * The subcommands `list` and `info` for the system's GL driver, whose counters
 * are known only from what it lists through GL.
 */

#include <stdlib.h>
#include <string.h>

#include "profiler/launch/launch.h"
#include "selection.h"
#include "probe.h"
#include "common/cli.h"
#include "common/commands.h"
#include "common/driver.h"
#include "common/json_output.h"
#include "common/options.h"
#include "common/text_table.h"
#include "known_faults.h"
#include "profiler/format/members.h"
#include "show_passes.h"

/* The metrics that can be measured on the system's GL driver, and so can be
 * selected with the option -c.
 */
struct offer {
   struct catalog *catalog;
   const struct listing *listing;
   GPtrArray *metrics; /* struct metric */
};

/* Removes the metrics that the system's driver cannot measure. A metric that
 * the driver itself lists as a counter is always kept. Any other is tried in a
 * helper program's GL context, and kept if it works there. Returns false if the
 * helper program failed.
 */
static bool
keep_provided(struct probe *probe, GPtrArray *metrics)
{
   g_autoptr(GPtrArray) unlisted = g_ptr_array_new();
   for (unsigned i = 0; i < metrics->len; i++) {
      if (!metric_at(metrics, i)->listed_by)
         g_ptr_array_add(unlisted, metrics->pdata[i]);
   }

   g_autofree struct availability *findings =
      g_new0(struct availability, unlisted->len);
   if (!probe_metrics(probe, unlisted, findings))
      return false;
   for (unsigned i = 0; i < unlisted->len; i++) {
      if (!findings[i].in_gl && !findings[i].in_gles)
         g_ptr_array_remove(metrics, unlisted->pdata[i]);
   }
   return true;
}

/* Finds the metrics that the system's driver can measure. On failure, prints an
 * error and returns false. Call offer_clear() in either case.
 */
static bool
offer_init(struct offer *offer)
{
   *offer = (struct offer){
      .catalog = catalog_open(),
      .metrics = g_ptr_array_new_with_free_func(metric_free),
   };
   catalog_forget_gpu(offer->catalog);

   struct probe probe;
   const struct spool_options options = {.level = SPOOL_FRAME,
                                         .last_frame = UINT64_MAX};
   struct listing *listing = NULL;
   bool is_known =
      probe_init(&probe, &options) && probe_listing(&probe, &listing);
   if (listing) {
      g_autoptr(GPtrArray) names = g_ptr_array_new();
      g_ptr_array_add(names, "all");
      offer->listing = listing;
      catalog_take_listing(offer->catalog, listing);
      is_known = select_metrics(offer->catalog, names, offer->metrics) &&
                 keep_provided(&probe, offer->metrics);
   } else if (is_known) {
      cli_error("the system's driver gives no GL context through EGL, so its "
                "counters cannot be listed%s",
                driver_is_simulated()
                   ? ""
                   : "; 'crocus-perf --simulate hsw ...' uses a simulated GPU");
   }
   probe_clear(&probe);
   launch_release_signals();
   return is_known && listing;
}

static void
offer_clear(struct offer *offer)
{
   g_ptr_array_unref(offer->metrics);
   catalog_close(offer->catalog);
}

static const char *
extension_name(const struct listing *listing)
{
   return listing->provider == SPOOL_PROVIDER_INTEL_QUERY
             ? "GL_INTEL_performance_query"
          : listing->provider == SPOOL_PROVIDER_AMD_MONITOR
             ? "GL_AMD_performance_monitor"
             : NULL;
}

static json_t *
describe_device(const struct listing *listing)
{
   return json_pack("{ss ss sb ss?}", "name", listing->renderer, "driver",
                    listing->version, "simulated", driver_is_simulated(),
                    "extension", extension_name(listing));
}

/* Returns the driver's description of the counter that supplies this metric, or
 * NULL if core GL or the CPU's clock measures the metric.
 */
static const struct listed_counter *
counter_of(const struct offer *offer, const struct metric *metric)
{
   return metric->listed_by ? listing_find(offer->listing, metric->symbol)
                            : NULL;
}

/* Returns the names of the driver's counter groups that contain the metric.
 * `list` shows these as "sets".
 */
static GPtrArray *
sets_of(const struct offer *offer, const struct metric *metric)
{
   const struct listed_counter *counter = counter_of(offer, metric);
   GPtrArray *names = g_ptr_array_new();
   for (unsigned i = 0; counter && i < counter->groups->len; i++) {
      const unsigned group = g_array_index(counter->groups, unsigned, i);
      g_ptr_array_add(names,
                      (char *)listing_group(offer->listing, group)->name);
   }
   return names;
}

static char *
sets_text(const struct offer *offer, const struct metric *metric)
{
   g_autoptr(GPtrArray) names = sets_of(offer, metric);
   g_ptr_array_add(names, NULL);
   return names->pdata[0] ? g_strjoinv(", ", (char **)names->pdata)
                          : g_strdup("none needed");
}

static json_t *
describe_counter(const struct offer *offer, const struct metric *metric)
{
   const struct listed_counter *counter = counter_of(offer, metric);
   g_autoptr(GPtrArray) names = sets_of(offer, metric);

   return json_pack(
      "{ss ss ss ss ss ss sb sb so}", "symbol", metric->symbol, "name",
      metric->name, "description", metric->description, "unit", metric->unit,
      "type",
      counter && counter->about.type == CROCUS_PERF_DOUBLE ? "double"
                                                           : "uint64",
      "kind", counter && counter->original == counter ? "hardware" : "portable",
      "additive", metric->is_additive, "unverified",
      counter && !offer->listing->has_module, "sets", list_write(NULL, names));
}

static void
print_counters_json(const struct offer *offer, const GPtrArray *metrics)
{
   json_t *counters = json_array();
   for (unsigned i = 0; i < metrics->len; i++)
      json_array_append_new(counters,
                            describe_counter(offer, metric_at(metrics, i)));
   print_json(json_pack("{so so}", "device", describe_device(offer->listing),
                        "counters", counters));
}

static void
print_details(const struct offer *offer, const struct metric *metric)
{
   g_autofree char *sets = sets_text(offer, metric);
   printf("Symbol    %s\n", metric->symbol);
   printf("Name      %s\n", metric->name);
   printf("Meaning   %s\n", *metric->description ? metric->description
                                                 : "The driver does not say.");
   printf("Unit      %s, %s\n", metric->unit,
          metric->is_additive ? "adds up over measurements"
                              : "does not add up");
   printf("Sets      %s\n", sets);
   if (metric->listed_by)
      printf("GL name   %s\n", metric->name);
   if (metric->listed_by)
      printf("Source    %s, %s\n", extension_name(offer->listing),
             offer->listing->has_module ? "from our counter module"
                                        : "unverified");
}

/* Prints the counters for `list`, one on each line. The column SETS has the
 * driver's GL counter groups that contain each.
 */
static void
print_table(const struct offer *offer, const GPtrArray *metrics,
            bool shows_gl_names)
{
   g_autoptr(text_table) table = text_table_new();
   text_table_add(table, (const char *[]){"COUNTER", "UNIT",
                                          shows_gl_names ? "GL NAME" : "",
                                          "SETS", NULL});
   FOR_EACH(const struct metric, metric, metrics) {
      g_autofree char *sets = sets_text(offer, metric);
      text_table_add(table,
                     (const char *[]){metric->symbol, metric->unit,
                                      metric->listed_by ? metric->name : "-",
                                      sets, NULL});
   }
   text_table_print(table);
}

/* Returns the metric whose symbol or name is "pattern", or NULL. */
static struct metric *
find_named(const struct offer *offer, const char *pattern)
{
   const struct listed_counter *counter = listing_find(offer->listing, pattern);
   FOR_EACH(struct metric, metric, offer->metrics) {
      if (g_ascii_strcasecmp(metric->symbol,
                             counter ? counter->about.symbol : pattern) == 0)
         return metric;
   }
   return NULL;
}

static int
list(const struct offer *offer, const char *pattern, const char *set_name,
     bool json)
{
   const int set = set_name ? listing_find_group(offer->listing, set_name) : -1;
   if (set_name && set < 0)
      return cli_error("%s has no set '%s'; 'crocus-perf info' lists them",
                       offer->listing->renderer, set_name);

   const struct metric *named = find_named(offer, pattern);
   g_autoptr(GPtrArray) shown = g_ptr_array_new();
   FOR_EACH(struct metric, metric, offer->metrics) {
      const struct listed_counter *counter = counter_of(offer, metric);
      if ((named ? metric == named
                 : pattern_finds_counter(pattern, metric->symbol, metric->name,
                                         metric->description)) &&
          (set < 0 || (counter && counter_is_in_group(counter, set))))
         g_ptr_array_add(shown, metric);
   }
   const char *obstacle = known_obstacle_of(offer->listing);
   if (!shown->len)
      return cli_error("%s has no counter that matches '%s'%s%s",
                       set_name ? set_name : offer->listing->renderer, pattern,
                       obstacle ? "; " : "", obstacle ? obstacle : "");

   if (json)
      print_counters_json(offer, shown);
   else if (named)
      print_details(offer, named);
   else
      print_table(offer, shown, pattern[0]);
   if (obstacle && !named)
      cli_note("%s", obstacle);
   return EXIT_SUCCESS;
}

int
command_list_gl(const char *pattern, const char *set_name, bool json)
{
   struct offer offer;
   const int status =
      offer_init(&offer) ? list(&offer, pattern, set_name, json) : EXIT_FAILURE;
   offer_clear(&offer);
   return status;
}

int
command_list_passes(const GPtrArray *names, bool json)
{
   if (!driver_is_another()) {
      g_autoptr(catalog_t) catalog = catalog_open();
      return show_passes(catalog, names, json);
   }

   struct offer offer;
   const int status = offer_init(&offer)
                         ? show_passes(offer.catalog, names, json)
                         : EXIT_FAILURE;
   offer_clear(&offer);
   return status;
}

/* Some of the driver's counter groups compete for the same hardware, so each
 * replay of a trace configures it for just one group. Returns the name of the
 * group for which it must be configured so that "group" can count, or NULL if
 * "group" can count in any replay.
 */
static const char *
pass_of(const struct listing *listing, const struct listed_group *group)
{
   return group->is_exclusive ? listing_group(listing, group->leader)->name
                              : NULL;
}

static void
print_info_json(const struct offer *offer, const GPtrArray *faults)
{
   json_t *sets = json_array();
   for (unsigned i = 0; i < offer->listing->groups->len; i++) {
      const struct listed_group *group = listing_group(offer->listing, i);
      json_array_append_new(
         sets,
         json_pack("{ss ss si si ss?}", "symbol", group->name, "name",
                   group->name, "counters", group->counter_count, "at_once",
                   MIN(group->max_active, group->counter_count), "pass",
                   pass_of(offer->listing, group)));
   }

   json_t *whole = describe_device(offer->listing);
   json_object_update_new(
      whole, json_pack("{si so so}", "counters", offer->metrics->len, "sets",
                       sets, "known_faults", list_write(NULL, faults)));
   print_json(whole);
}

static void
print_info(const struct offer *offer, const GPtrArray *faults)
{
   const struct listing *listing = offer->listing;
   printf("Device     %s%s\n", listing->renderer,
          driver_is_simulated() ? ", simulated" : "");
   printf("Driver     %s\n", listing->version);
   if (listing->provider)
      printf("Counters   %u: core GL's, and %u %s from %s\n",
             offer->metrics->len, listing->counters->len,
             listing->has_module ? "of our counter module" : "unverified ones",
             extension_name(listing));
   else
      printf("Counters   %u, all of core GL\n", offer->metrics->len);
   printf("Sets       %u\n", listing->groups->len);
   if (known_obstacle_of(listing))
      printf("Note       %s\n", known_obstacle_of(listing));
   for (unsigned i = 0; i < faults->len; i++)
      printf("Caution    %s\n", (const char *)faults->pdata[i]);

   for (unsigned i = 0; i < listing->groups->len; i++) {
      const struct listed_group *group = listing_group(listing, i);
      const char *pass = pass_of(listing, group);
      if (i == 0)
         printf("\n%8s  %7s  %-8s  %s\n", "COUNTERS", "AT ONCE", "PASS", "SET");
      printf("%8u  %7u  %-8s  %s\n", group->counter_count,
             MIN(group->max_active, group->counter_count),
             !pass                ? "any"
             : group->leader == i ? "its own"
                                  : pass,
             group->name);
   }
}

int
command_info_gl(bool json)
{
   struct offer offer;
   const bool is_known = offer_init(&offer);
   if (is_known) {
      g_autoptr(GPtrArray) faults =
         known_faults_of(offer.listing, offer.listing->counters);
      (json ? print_info_json : print_info)(&offer, faults);
   }
   offer_clear(&offer);
   return is_known ? EXIT_SUCCESS : EXIT_FAILURE;
}
