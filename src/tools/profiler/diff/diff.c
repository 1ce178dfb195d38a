/* SPDX-License-Identifier: MIT */

/* crocus-perf diff: its options and its table. */

#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/format.h"
#include "common/options.h"
#include "gate.h"
#include "movers.h"
#include "profiler/api/apis.h"
#include "profiler/format/members.h"

static const char usage[] =
   "Usage: crocus-perf diff [OPTION]... BEFORE.json AFTER.json\n"
   "  or:  crocus-perf diff [OPTION]... BEFORE.json... --after AFTER.json...\n"
   "Compare two results of 'run' or 'replay', by each metric's mean for a "
   "frame,\n"
   "and by each kernel's total time.";

static const struct option_spec own_options[] = {
   {"fail-above", 'A', "PERCENT",
    .help =
       "exit with 1 if a cost grew by more than this, and by more than its "
       "noise"},
   {"after", 'a', .help = "the files that follow are runs after the change"},
   {"counters", 'c', "NAME,...", "compare and judge only these",
    .is_letter = true, .kind = VALUE_COUNTERS},
   OPTION_FRAMES,
   {0},
};

static const char epilogue[] =
   "Without -c, the costs are the GPU's times and counts; percentages, ratios "
   "and\n"
   "CPU times are only shown. A machine's speed drifts, so to judge times, run "
   "both\n"
   "sides in turns, ten times, and name all the files.\n"
   "The exit status is 2 if the files cannot be compared, and with "
   "--fail-above also\n"
   "if a run died, lost rows or lacks a judged metric.";

struct request {
   GPtrArray *names;
   struct frame_range range;
   double limit_percent; /* NaN without one */
   bool as_json;
};

/* Each of the queues' totals is a sum of gpu_time. */
static bool
is_called(const struct series *series, const char *name)
{
   return g_ascii_strcasecmp(series->metric->symbol, name) == 0 ||
          g_ascii_strcasecmp(series->metric->name, name) == 0 ||
          (series->is_total && g_ascii_strcasecmp("gpu_time", name) == 0);
}

static bool
is_wanted(const GPtrArray *names, const struct series *series)
{
   for (unsigned i = 0; i < names->len; i++) {
      if (is_called(series, names->pdata[i]))
         return true;
   }
   return !names->len;
}

static bool
has_all_names(const struct side *side, const GPtrArray *names)
{
   FOR_EACH(const char, name, names) {
      bool is_there = false;
      FOR_EACH(const struct series, series, side->series)
         is_there |= is_called(series, name);
      if (!is_there) {
         cli_error("%s has no metric '%s'", side->name, name);
         return false;
      }
   }
   return true;
}

static void
introduce(const char *role, const struct side *side)
{
   const struct profile *profile = &side->profile;
   const char *device = text_printable(profile->first.device);
   printf("%-7s %s: ", role, side->name);
   if (side->frame_count)
      printf("%" G_GUINT64_FORMAT " frames", side->frame_count);
   else
      fputs(queue_api->name, stdout);
   printf(" on %s%s", device, profile->is_simulated ? " (simulated)" : "");
   if (side->run_count > 1)
      printf(", %u runs", side->run_count);
   putchar('\n');
}

static void
print_change(const struct change *change, bool has_repeats)
{
   const struct metric *metric = change->before->metric;
   g_autofree char *symbol = format_printable(metric->symbol);
   printf("%-32s %10s %10s ", symbol,
          format_value(series_median(change->before), metric->unit).text,
          format_value(series_median(change->after), metric->unit).text);
   if (isfinite(change->percent))
      printf("%+9.2f%%", change->percent);
   else
      printf("%10s", isnan(change->percent) ? "-" : "from 0");
   if (has_repeats)
      printf(" %7s %7s",
             format_value(100 * series_spread(change->before), "percent").text,
             format_value(100 * series_spread(change->after), "percent").text);

   if (change->fails)
      fputs("  FAIL", stdout);
   if (change->is_within_noise)
      printf("  within noise (%s)",
             format_value(change->noise_percent, "percent").text);
   if (isfinite(change->undisturbed_percent))
      printf("  undisturbed %+.1f%%", change->undisturbed_percent);
   if (metric->origin == ORIGIN_MODELLED || metric->origin == ORIGIN_UNVERIFIED)
      printf("  %s", origin_names[metric->origin]);
   putchar('\n');
}

static void
print_heading(const char *what, bool has_repeats)
{
   g_autofree char *title =
      g_strconcat(what, has_repeats ? ", median run" : "", NULL);
   printf("\n%-32s %10s %10s %10s%s\n", title, "before", "after", "change",
          has_repeats ? "  spread of runs" : "");
}

static void
print_text(const struct gate *gate, const GArray *changes)
{
   const bool has_repeats =
      gate->before->run_count > 1 || gate->after->run_count > 1;
   introduce("before", gate->before);
   introduce("after", gate->after);
   for (unsigned i = 0; i < changes->len; i++) {
      const struct change *change = &g_array_index(changes, struct change, i);
      if (i == 0 || change->before->is_total != change[-1].before->is_total)
         print_heading(change->before->is_total
                          ? text_printf("%s's total", queue_api->name)
                          : "mean for a frame",
                       has_repeats);
      print_change(change, has_repeats);
   }
   movers_print(gate->before, gate->after);
}

static json_t *
describe_side(const struct side *side)
{
   const struct profile *profile = &side->profile;
   json_t *flagged = json_object();
   FOR_EACH(const struct flag, flag, side->flagged_frames)
      json_object_set_new(flagged, flag->status, json_integer(flag->count));
   return json_pack("{ss sb sI si so so}", "device", profile->first.device,
                    "simulated", profile->is_simulated, "frames",
                    (json_int_t)side->frame_count, "runs", side->run_count,
                    "problems", list_write(NULL, side->problems),
                    "flagged_frames", flagged);
}

/* What does not apply is left out: an exact count has no noise. */
static json_t *
describe_change(const struct change *change)
{
   const struct metric *metric = change->before->metric;
   json_t *object = json_pack(
      "{ss ss so so so sb}", "name", metric->symbol, "unit", metric->unit,
      "before", json_from_value(series_median(change->before)), "after",
      json_from_value(series_median(change->after)), "change_percent",
      json_from_value(change->percent), "fails", change->fails);
   if (metric->origin != ORIGIN_COUNTED)
      json_object_set_new(object, "origin",
                          json_string(origin_names[metric->origin]));
   if (metric->origin == ORIGIN_MEASURED || change->noise_percent > 0)
      json_object_update_new(
         object,
         json_pack("{so sb so so}", "noise_percent",
                   json_from_value(change->noise_percent), "within_noise",
                   change->is_within_noise, "before_spread_percent",
                   json_from_value(100 * series_spread(change->before)),
                   "after_spread_percent",
                   json_from_value(100 * series_spread(change->after))));
   if (isfinite(change->undisturbed_percent))
      json_object_set_new(object, "undisturbed_change_percent",
                          json_from_value(change->undisturbed_percent));
   return object;
}

static void
print_json(const struct gate *gate, const GArray *changes)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < changes->len; i++)
      json_array_append_new(
         list, describe_change(&g_array_index(changes, struct change, i)));

   json_auto_t *whole =
      json_pack("{so so so}", "before", describe_side(gate->before), "after",
                describe_side(gate->after), "metrics", list);
   json_object_update_new(whole, movers_describe(gate->before, gate->after));
   json_dumpf(whole, stdout, JSON_INDENT(2));
   putchar('\n');
}

static int
compare(const struct request *request, const struct side *before,
        const struct side *after)
{
   if (!has_all_names(before, request->names) ||
       !has_all_names(after, request->names))
      return EXIT_TROUBLE;

   struct gate gate;
   gate_init(&gate, before, after, request->limit_percent, request->names->len);
   g_autoptr(GArray) changes = g_array_new(false, false, sizeof(struct change));
   FOR_EACH(const struct series, series, before->series) {
      if (!is_wanted(request->names, series))
         continue;
      const struct change change =
         gate_judge(&gate, series, side_series(after, series->metric->symbol));
      g_array_append_val(changes, change);
   }
   FOR_EACH(const struct series, series, after->series) {
      if (series->is_total &&
          !side_series(before, series->metric->symbol)->metric)
         list_add_text(gate.remarks, "only %s has '%s'", after->name,
                       series->metric->symbol);
   }

   if (request->as_json)
      print_json(&gate, changes);
   else
      print_text(&gate, changes);
   return gate_conclude(&gate);
}

static bool
parse_percent(const char *text, double *percent)
{
   char *rest;
   *percent = g_ascii_strtod(text, &rest);
   return rest != text && (!*rest || strcmp(rest, "%") == 0) &&
          isfinite(*percent) && *percent >= 0;
}

static int
command_diff(int argc, char **argv)
{
   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   struct request request = {names, ALL_FRAMES, .limit_percent = NAN};
   g_autoptr(GPtrArray) before_paths = g_ptr_array_new();
   g_autoptr(GPtrArray) after_paths = g_ptr_array_new();
   GPtrArray *paths = before_paths;

   for (int key; (key = syntax_next_option(argc, argv)) != -1;) {
      switch (key) {
      case KEY_OPERAND:
         g_ptr_array_add(paths, optarg);
         break;
      case 'a':
         paths = after_paths;
         break;
      case 'A':
         if (!parse_percent(optarg, &request.limit_percent))
            return cli_usage_error(
               "--fail-above takes a percentage of 0 or more, not '%s'",
               optarg);
         break;
      case 'c':
         split_names(names, optarg);
         break;
      case 'F':
         if (!parse_frames(optarg, &request.range.first, &request.range.last))
            return cli_try_help();
         break;
      case 'j':
         request.as_json = true;
         break;
      }
   }
   while (optind < argc)
      g_ptr_array_add(paths, argv[optind++]);
   if (paths == before_paths && paths->len == 2)
      g_ptr_array_add(after_paths, g_ptr_array_steal_index(before_paths, 1));
   if (!before_paths->len || !after_paths->len)
      return cli_usage_error(
         "diff takes two files, or files on both sides of --after");

   struct side before = {0}, after = {0};
   const int status = side_read(&before, before_paths, request.range) &&
                            side_read(&after, after_paths, request.range)
                         ? compare(&request, &before, &after)
                         : EXIT_TROUBLE;
   side_clear(&before);
   side_clear(&after);
   return status;
}

const struct subcommand diff_command = {
   .name = "diff",
   .summary = "compare two profiles",
   .usage = usage,
   .epilogue = epilogue,
   .options = {own_options, json_option},
   .operands = VALUE_FILE,
   .keeps_order = true,
   .main = command_diff,
};
