/* SPDX-License-Identifier: MIT */

/* crocus-perf list: lists or searches the counters, or describes one counter in
 * full.
 */

#include "common.h"

#include <string.h>

#include "common/gl_groups.h"
#include "common/text_table.h"

static const char usage[] =
   "Usage: crocus-perf list [OPTION]... [PATTERN]\n"
   "  or:  crocus-perf list [OPTION]... COUNTER COUNTER...\n"
   "List each counter once, with its unit and the metric sets that supply it.\n"
   "On any GL driver but crocus-perf's, list the counters that 'run -c' "
   "takes.\n\n"
   "A PATTERN that is a counter's symbol or name shows its meaning and "
   "equation.\n"
   "Any other PATTERN is searched for in symbols, names and descriptions. One\n"
   "with * ? or [ is matched against whole symbols and names. The output has\n"
   "the names that GL programs need. Letter case does not matter.\n\n"
   "Given several counters, as arguments or with commas, say whether they fit "
   "into\n"
   "one pass, and if not, how they are split into several.";

static const char *const kind_names[] = {
   [CROCUS_PERF_KIND_HARDWARE] = "hardware",
   [CROCUS_PERF_KIND_STATISTIC] = "statistic",
   [CROCUS_PERF_KIND_STATUS] = "status",
   [CROCUS_PERF_KIND_RAW] = "raw",
   [CROCUS_PERF_KIND_PORTABLE] = "portable",
   [CROCUS_PERF_KIND_EXTRA] = "extra",
};

/* Returns the identifiers of the metric sets (hardware configurations) that can
 * measure the counter. `wanted` is NULL, or the text of an equation, to get
 * only the sets that compute the counter with that equation. The array is empty
 * for a counter that needs no set.
 */
static GPtrArray *
sets_of(const struct crocus_perf_device *device,
        const struct crocus_perf_counter *counter, const char *wanted)
{
   GPtrArray *symbols = g_ptr_array_new();
   const struct crocus_perf_set *set;

   for (size_t i = 0;
        counter->needs_set && (set = crocus_perf_get_set(device, i)); i++) {
      const char *equation = crocus_perf_equation(device, set, counter);
      if (equation && (!wanted || strcmp(equation, wanted) == 0))
         g_ptr_array_add(symbols, (char *)set->symbol);
   }
   return symbols;
}

static char *
sets_text(const struct crocus_perf_device *device,
          const struct crocus_perf_counter *counter, const char *equation)
{
   g_autoptr(GPtrArray) symbols = sets_of(device, counter, equation);

   if (symbols->len == 0)
      return g_strdup("none needed");
   if (symbols->len == crocus_perf_device_info(device)->set_count)
      return g_strdup("any");
   g_ptr_array_add(symbols, NULL);
   return g_strjoinv(",", (char **)symbols->pdata);
}

static json_t *
sets_json(const struct crocus_perf_device *device,
          const struct crocus_perf_counter *counter, const char *equation)
{
   g_autoptr(GPtrArray) symbols = sets_of(device, counter, equation);
   json_t *array = json_array();

   for (unsigned i = 0; i < symbols->len; i++)
      json_array_append_new(array, json_string(symbols->pdata[i]));
   return array;
}

/* Returns the equations by which the counter is computed, without duplicates.
 * Different configurations of the hardware may need different equations for one
 * counter.
 */
static GPtrArray *
equations_of(const struct crocus_perf_device *device,
             const struct crocus_perf_counter *counter)
{
   GPtrArray *equations = g_ptr_array_new();

   /* Collect the counter's equation from each metric set (configuration of the
    * counter hardware). The loop goes one past the last set on purpose:
    * crocus_perf_get_set() then returns NULL, and for a NULL set,
    * crocus_perf_equation() gives the equation that needs no set, if there is
    * one.
    */
   for (size_t i = 0; i <= crocus_perf_device_info(device)->set_count; i++) {
      const char *equation =
         crocus_perf_equation(device, crocus_perf_get_set(device, i), counter);
      if (equation && !g_ptr_array_find_with_equal_func(equations, equation,
                                                        g_str_equal, NULL))
         g_ptr_array_add(equations, (char *)equation);
   }
   return equations;
}

static double
maximum_of(const struct crocus_perf_counter *counter)
{
   return counter->type == CROCUS_PERF_DOUBLE ? counter->maximum.f64
                                              : (double)counter->maximum.u64;
}

static json_t *
counter_json(const struct crocus_perf_device *device,
             const struct crocus_perf_counter *counter)
{
   g_autoptr(GPtrArray) texts = equations_of(device, counter);
   json_t *equations = json_array();

   for (unsigned i = 0; i < texts->len; i++) {
      json_array_append_new(
         equations, json_pack("{ss so}", "equation", texts->pdata[i], "sets",
                              sets_json(device, counter, texts->pdata[i])));
   }

   g_autoptr(GPtrArray) groups = gl_groups_of(device, counter);
   json_t *group_names = json_array();
   for (unsigned i = 0; i < groups->len; i++)
      json_array_append_new(group_names, json_string(groups->pdata[i]));
   return json_pack(
      "{ss ss ss ss ss ss sb sb so? so so so}", "symbol", counter->symbol,
      "name", counter->name, "description", counter->description, "unit",
      counter->unit, "type",
      counter->type == CROCUS_PERF_DOUBLE ? "double" : "uint64", "kind",
      kind_names[counter->kind], "additive", counter->additive, "whole_gpu",
      !counter->needs_batch, "maximum",
      counter->has_maximum ? json_real(maximum_of(counter)) : NULL, "sets",
      sets_json(device, counter, NULL), "equations", equations, "gl_groups",
      group_names);
}

static void
print_counters_json(const struct crocus_perf_device *device,
                    const GPtrArray *counters)
{
   json_t *array = json_array();

   for (unsigned i = 0; i < counters->len; i++)
      json_array_append_new(array, counter_json(device, counters->pdata[i]));
   print_json(
      json_pack("{so so}", "device", gpu_json(device), "counters", array));
}

static void
print_details(const struct crocus_perf_device *device,
              const struct crocus_perf_counter *counter)
{
   g_autoptr(GPtrArray) equations = equations_of(device, counter);
   g_autofree char *sets = sets_text(device, counter, NULL);

   printf("Symbol    %s\n", counter->symbol);
   printf("Name      %s\n", counter->name);
   printf("Meaning   %s\n", counter->description);
   printf("Unit      %s, %s\n", counter->unit,
          counter->additive ? "adds up over measurements" : "does not add up");
   if (counter->has_maximum)
      printf("Maximum   %.15g\n", maximum_of(counter));
   printf("Scope     %s\n", counter->needs_batch
                               ? "one context's work only"
                               : "one context's work, or the whole GPU");
   printf("Sets      %s\n", sets);

   g_autoptr(GPtrArray) groups = gl_groups_of(device, counter);
   printf("GL name   %s\n", counter->name);
   for (unsigned i = 0; i < groups->len; i++)
      printf("%-9s %s\n", i ? "" : "GL group", (const char *)groups->pdata[i]);

   for (unsigned i = 0; i < equations->len; i++) {
      g_autofree char *users = sets_text(device, counter, equations->pdata[i]);
      printf("Equation  %s\n", (const char *)equations->pdata[i]);
      if (equations->len > 1)
         printf("          in %s\n", users);
   }
}

/* Returns the name of one GL_AMD_performance_monitor group that contains the
 * counter, or "-" if none does. One is enough, because a counter means the same
 * in every group. `set` is the hardware configuration that the user chose with
 * --set, or NULL; the group of the same name is preferred.
 */
static const char *
one_gl_group(const struct crocus_perf_device *device,
             const struct crocus_perf_set *set,
             const struct crocus_perf_counter *counter)
{
   g_autoptr(GPtrArray) groups = gl_groups_of(device, counter);
   if (set && g_ptr_array_find(groups, set->name, NULL))
      return set->name;
   return groups->len ? groups->pdata[0] : "-";
}

static void
print_table(const struct crocus_perf_device *device,
            const struct crocus_perf_set *set, const GPtrArray *counters,
            bool shows_gl_names)
{
   g_autoptr(text_table) table = text_table_new();
   text_table_add(table, (const char *[]){
                            "COUNTER", "UNIT", shows_gl_names ? "GL NAME" : "",
                            shows_gl_names ? "GL GROUP" : "", "SETS", NULL});
   for (unsigned i = 0; i < counters->len; i++) {
      const struct crocus_perf_counter *counter = counters->pdata[i];
      g_autofree char *sets = sets_text(device, counter, NULL);
      text_table_add(table, (const char *[]){
                               counter->symbol, counter->unit, counter->name,
                               one_gl_group(device, set, counter), sets, NULL});
   }
   text_table_print(table);
}

static int
list(const struct crocus_perf_device *device, const struct crocus_perf_set *set,
     const char *pattern, bool json)
{
   const struct crocus_perf_counter *named =
      *pattern ? crocus_perf_find_counter(device, pattern) : NULL;
   g_autoptr(GPtrArray) counters = g_ptr_array_new();
   const struct crocus_perf_counter *counter;
   bool matched = false, needs_oa_unit = false;

   for (size_t i = 0; (counter = crocus_perf_get_counter(device, i)); i++) {
      if (named ? counter != named
                : !pattern_finds_counter(pattern, counter->symbol,
                                         counter->name, counter->description))
         continue;
      matched = true;
      if (set && !crocus_perf_equation(device, set, counter))
         continue;
      g_ptr_array_add(counters, (void *)counter);
      needs_oa_unit |= counter->needs_set;
   }
   if (!matched)
      return gpu_error();
   if (counters->len == 0)
      return cli_error("the set %s supplies no counter that matches '%s'; "
                       "leave out --set to search all sets",
                       set ? set->symbol : "", pattern);

   if (json)
      print_counters_json(device, counters);
   else if (named)
      print_details(device, named);
   else
      print_table(device, set, counters, pattern[0]);
   if (needs_oa_unit && permission_obstacle(device))
      cli_note("%s", permission_obstacle(device));
   return EXIT_SUCCESS;
}

static const struct option_spec own_options[] = {
   {"set", 's', "SET", "only the counters that this set supplies",
    .is_letter = true, .kind = VALUE_SET},
   {0},
};

static int
command_list(int argc, char **argv)
{
   const char *set_name = NULL;
   bool json = false;

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      if (key == 's')
         set_name = optarg;
      json |= key == 'j';
   }

   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   for (int i = optind; i < argc; i++)
      split_names(names, argv[i]);

   const char *pattern = names->len ? names->pdata[0] : "";
   if (names->len > 1 || strchr(pattern, '='))
      return set_name ? cli_usage_error("--set goes with one pattern, not with "
                                        "several counters")
                      : command_list_passes(names, json);
   if (driver_is_another())
      return command_list_gl(pattern, set_name, json);

   g_autoptr(gpu_device) device = gpu_open();
   if (!device)
      return EXIT_FAILURE;
   if (crocus_perf_device_info(device)->counter_count == 0)
      return cli_error(
         "%s has no counters that can be read exactly; they begin "
         "with Sandy Bridge",
         crocus_perf_device_info(device)->name);

   const struct crocus_perf_set *set = NULL;
   if (set_name && !(set = crocus_perf_find_set(device, set_name)))
      return gpu_error();
   return list(device, set, pattern, json);
}

const struct subcommand list_command = {
   .name = "list",
   .summary = "search the counters, or show which can be measured together",
   .usage = usage,
   .options = {own_options, driver_option, json_option},
   .operands = VALUE_COUNTERS,
   .main = command_list,
};
