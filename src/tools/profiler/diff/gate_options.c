/* SPDX-License-Identifier: MIT */

#include "gate_options.h"

#include <string.h>

#include "common/cli.h"
#include "common/options.h"

const struct option_spec gate_option_table[] = {
   {"fail-above", KEY_FAIL_ABOVE, "PERCENT",
    .help = "be a gate: exit with 0 if nothing got worse by more than this, "
            "with 1 if something did, and with 2 if the runs cannot tell"},
   {"counters", 'c', "NAME,...",
    "compare and judge only these: metrics, frame_time, p99, slowest_frame, "
    "hitches, or the shaders' instructions, spills and fills",
    .is_letter = true, .kind = VALUE_COUNTERS},
   {"higher-is-better", KEY_HIGHER_IS_BETTER, "NAME,...",
    "these metrics fail when they fall, not when they grow",
    .kind = VALUE_COUNTERS},
   {"output", 'o', "FILE",
    "also write the result as .md, .html, .json or .txt; may be repeated",
    .is_letter = true, .kind = VALUE_FILE},
   OPTION_NO_SOURCES,
   {0},
};

void
gate_options_init(struct gate_options *options)
{
   *options = (struct gate_options){
      .limit_percent = NAN,
      .names = g_ptr_array_new_with_free_func(g_free),
      .higher_is_better = g_ptr_array_new_with_free_func(g_free),
      .outputs = g_ptr_array_new(),
   };
}

void
gate_options_clear(struct gate_options *options)
{
   g_ptr_array_unref(options->names);
   g_ptr_array_unref(options->higher_is_better);
   g_ptr_array_unref(options->outputs);
}

bool
gate_options_include(int key)
{
   for (const struct option_spec *each = gate_option_table; each->name;
        each++) {
      if (each->key == key)
         return true;
   }
   return key == json_option->key;
}

static bool
parse_limit(const char *text, double *percent)
{
   char *rest;
   *percent = g_ascii_strtod(text, &rest);
   if (rest != text && (!*rest || strcmp(rest, "%") == 0) &&
       isfinite(*percent) && *percent >= 0)
      return true;
   cli_usage_error("--fail-above takes a percentage of 0 or more, not '%s'",
                   text);
   return false;
}

bool
gate_options_take(struct gate_options *options, int key, char *argument)
{
   switch (key) {
   case KEY_FAIL_ABOVE:
      return parse_limit(argument, &options->limit_percent);
   case KEY_HIGHER_IS_BETTER:
      split_names(options->higher_is_better, argument);
      return true;
   case 'c':
      return parse_names(argument, options->names);
   case 'o':
      g_ptr_array_add(options->outputs, argument);
      return true;
   case 'O':
      options->hides_sources = true;
      return true;
   default:
      options->as_json = true;
      return true;
   }
}
