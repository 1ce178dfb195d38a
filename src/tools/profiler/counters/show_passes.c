/* SPDX-License-Identifier: MIT */

#include "show_passes.h"

#include <stdlib.h>

#include "common/cli.h"
#include "common/json_output.h"
#include "profiler/json_values.h"

/* Leaves those that a driver measures: a derived counter stands for its
 * operands. False after an error message, if one is not on this GPU.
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

static json_t *
describe_pass(const struct catalog *catalog, const GPtrArray *metrics,
              unsigned round)
{
   g_autoptr(GPtrArray) members = g_ptr_array_new();
   json_t *symbols = json_array(), *gl_names = json_array();
   for (unsigned i = 0; i < metrics->len; i++) {
      struct metric *metric = metric_at(metrics, i);
      if (metric->round != round)
         continue;
      g_ptr_array_add(members, metric);
      json_array_append_new(symbols, json_string(metric->symbol));
      if (catalog_is_in_gl(catalog, metric))
         json_array_append_new(gl_names, json_string(metric->name));
   }
   return json_pack("{ss? so so}", "set", catalog_set_for(catalog, members),
                    "counters", symbols, "gl_names", gl_names);
}

static void
print_names(const json_t *names)
{
   for (size_t i = 0; i < json_array_size(names); i++)
      printf("%s%s", i ? ", " : " ",
             json_string_value(json_array_get(names, i)));
   putchar('\n');
}

static void
print_passes(const json_t *passes)
{
   if (json_array_size(passes) == 1)
      puts("These counters fit into one pass.");
   else
      printf("These counters need %zu passes.\n", json_array_size(passes));

   for (size_t i = 0; i < json_array_size(passes); i++) {
      const json_t *pass = json_array_get(passes, i);
      const json_t *gl_names = json_object_get(pass, "gl_names");
      const char *set = member_text(pass, "set");
      printf("\nPass %zu%s%s:", i + 1, set[0] ? ", set " : "", set);
      print_names(json_object_get(pass, "counters"));
      if (json_array_size(gl_names)) {
         fputs("  In GL:", stdout);
         print_names(gl_names);
      }
   }
}

int
show_passes(struct catalog *catalog, const GPtrArray *names, bool json)
{
   g_autoptr(GPtrArray) metrics = g_ptr_array_new_with_free_func(metric_free);
   if (!catalog_select(catalog, names, metrics))
      return cli_try_help();
   if (!keep_measured(catalog, metrics))
      return EXIT_FAILURE;

   const unsigned count = catalog_plan(catalog, metrics);
   json_auto_t *passes = json_array();
   for (unsigned round = 0; round < count; round++)
      json_array_append_new(passes, describe_pass(catalog, metrics, round));
   if (json)
      print_json(
         json_pack("{sb sO}", "fits_one_pass", count == 1, "passes", passes));
   else
      print_passes(passes);

   for (unsigned i = 0; catalog_obstacle(catalog) && i < metrics->len; i++) {
      if (metric_at(metrics, i)->needs_set) {
         cli_note("%s", catalog_obstacle(catalog));
         break;
      }
   }
   return EXIT_SUCCESS;
}
