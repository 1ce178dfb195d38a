/* SPDX-License-Identifier: MIT */

#include "show_passes.h"

#include <stdlib.h>

#include "common/cli.h"
#include "common/json_output.h"
#include "inputs.h"
#include "planning.h"
#include "selection.h"
#include "profiler/format/members.h"

/* Keeps only the metrics that are measured directly. A user-defined counter is
 * removed, and the counters that it reads remain. If the user asked for a
 * counter that this GPU lacks, prints an error and returns false.
 */
static bool
keep_measured(const struct catalog *catalog, GPtrArray *metrics)
{
   for (unsigned i = metrics->len; i-- > 0;) {
      const struct metric *metric = metric_at(metrics, i);
      if (catalog_is_core(metric->symbol) || catalog_is_in_gl(catalog, metric))
         continue;
      if (!metric->expression && metric->is_expected) {
         const char *obstacle = catalog_obstacle(catalog);
         cli_error("this GPU's driver has no counter %s%s%s", metric->symbol,
                   obstacle ? "; " : "", obstacle ? obstacle : "");
         return false;
      }
      g_ptr_array_remove_index(metrics, i);
   }
   return true;
}

static void
print_names(const char *heading, const GPtrArray *names)
{
   for (unsigned i = 0; i < names->len; i++)
      printf("%s%s%s", i ? ", " : heading, (const char *)names->pdata[i],
             i + 1 < names->len ? "" : "\n");
}

/* Measuring all of "metrics" may take several replays of a trace. This prints
 * the counters that are measured in the replay number "round". If "passes" is
 * not NULL, it appends them to that JSON array instead.
 */
static void
show_pass(const struct catalog *catalog, const GPtrArray *metrics,
          unsigned round, json_t *passes)
{
   g_autoptr(GPtrArray) members = g_ptr_array_new();
   g_autoptr(GPtrArray) symbols = g_ptr_array_new();
   g_autoptr(GPtrArray) gl_names = g_ptr_array_new();
   FOR_EACH(struct metric, metric, metrics) {
      if (metric->round != round)
         continue;
      g_ptr_array_add(members, metric);
      g_ptr_array_add(symbols, (char *)metric->symbol);
      if (catalog_is_in_gl(catalog, metric))
         g_ptr_array_add(gl_names, (char *)metric->name);
   }

   const struct crocus_perf_set *set = inputs_set_for(catalog->gpu, members);
   if (passes) {
      json_array_append_new(
         passes, json_pack("{ss? so so}", "set", set ? set->symbol : NULL,
                           "counters", list_write(NULL, symbols), "gl_names",
                           list_write(NULL, gl_names)));
      return;
   }
   print_names(text_printf("\nPass %u%s%s: ", round + 1, set ? ", set " : "",
                           set ? set->symbol : ""),
               symbols);
   print_names("  In GL: ", gl_names);
}

int
show_passes(struct catalog *catalog, const GPtrArray *names, bool json)
{
   g_autoptr(GPtrArray) metrics = g_ptr_array_new_with_free_func(metric_free);
   if (!select_metrics(catalog, names, metrics))
      return cli_try_help();
   if (!keep_measured(catalog, metrics))
      return EXIT_FAILURE;

   const unsigned count = plan_rounds(catalog, metrics);
   json_t *passes = json ? json_array() : NULL;
   if (!json)
      printf(count == 1 ? "These counters fit into one pass.\n"
                        : "These counters need %u passes.\n",
             count);
   for (unsigned round = 0; round < count; round++)
      show_pass(catalog, metrics, round, passes);
   if (json)
      print_json(
         json_pack("{sb so}", "fits_one_pass", count == 1, "passes", passes));

   for (unsigned i = 0; catalog_obstacle(catalog) && i < metrics->len; i++) {
      if (metric_at(metrics, i)->needs_set) {
         cli_note("%s", catalog_obstacle(catalog));
         break;
      }
   }
   return EXIT_SUCCESS;
}
