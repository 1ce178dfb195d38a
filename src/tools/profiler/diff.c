/* SPDX-License-Identifier: MIT */

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/cli.h"
#include "common/commands.h"
#include "common/format.h"
#include "output/output.h"
#include "common/options.h"
#include "result_file.h"

/* As diff(1) has them. */
#define EXIT_WORSE   1
#define EXIT_TROUBLE 2

static const char help[] =
   "Usage: crocus-perf diff [OPTION]... BEFORE.json AFTER.json\n"
   "Compare two results of 'run' or 'replay', by each metric's mean for a "
   "frame.\n\n"
   "Options:\n"
   "      --fail-above PERCENT  exit with 1 if a cost grew by more than this\n"
   "  -c, --counters NAME,...   compare and judge only these\n"
   "      --json                print JSON\n"
   "  -h, --help                show this help\n\n"
   "Without -c, the costs are the GPU's times and counts; percentages, ratios "
   "and\n"
   "CPU times are only shown. The exit status is 2 if the files cannot be "
   "compared.\n";

struct comparison {
   struct result_file before;
   struct result_file after;
   GPtrArray *names;
   double limit_percent; /* NaN without one */
   json_t *changes;      /* with --json; else NULL */
   unsigned judged_count;
   unsigned failed_count;
};

static bool
is_called(const struct metric *metric, const char *name)
{
   return g_ascii_strcasecmp(metric->symbol, name) == 0 ||
          g_ascii_strcasecmp(metric->name, name) == 0;
}

static bool
is_named(const struct comparison *comparison, const struct metric *metric)
{
   for (unsigned i = 0; i < comparison->names->len; i++) {
      if (is_called(metric, comparison->names->pdata[i]))
         return true;
   }
   return false;
}

static bool
has_all_names(const struct result_file *file, const GPtrArray *names)
{
   for (unsigned i = 0; i < names->len; i++) {
      unsigned column = 0;
      while (column < file->metrics->len &&
             !is_called(metric_at(file->metrics, column), names->pdata[i]))
         column++;
      if (column == file->metrics->len) {
         cli_error("%s has no metric '%s'", file->path,
                   (const char *)names->pdata[i]);
         return false;
      }
   }
   return true;
}

static void
introduce(const char *role, const struct result_file *file)
{
   const char *device =
      json_string_value(json_object_get(file->head, "device"));
   g_autofree char *printable = format_printable(device ? device : "");
   printf("%-7s %s: %" G_GUINT64_FORMAT " frames on %s%s\n", role, file->path,
          file->frames.count, printable,
          json_is_true(json_object_get(file->head, "simulated"))
             ? " (simulated)"
             : "");
}

static void
warn_of_unlike_runs(const struct comparison *comparison)
{
   static const char *const members[] = {"device", "simulated", "per"};
   for (unsigned i = 0; i < G_N_ELEMENTS(members); i++) {
      if (!json_equal(json_object_get(comparison->before.head, members[i]),
                      json_object_get(comparison->after.head, members[i])))
         cli_warning("the two results differ in '%s'", members[i]);
   }
}

/* CPU times vary too much from run to run to fail a build unasked. */
static bool
is_cost(const struct metric *metric)
{
   static const char *const noisy[] = {"cpu_time", "frame_time", "WallTime",
                                       "SpanCount", NULL};
   return metric->is_additive && !g_strv_contains(noisy, metric->symbol);
}

static void
show_change(struct comparison *comparison, const struct metric *metric,
            double before, double after, double change_percent, bool fails)
{
   if (comparison->changes) {
      json_array_append_new(
         comparison->changes,
         json_pack("{ss ss so so so sb}", "name", metric->symbol, "unit",
                   metric->unit, "before", json_from_value(before), "after",
                   json_from_value(after), "change_percent",
                   json_from_value(change_percent), "fails", fails));
      return;
   }

   g_autofree char *symbol = format_printable(metric->symbol);
   printf("%-32s %10s %10s ", symbol, format_value(before, metric->unit).text,
          format_value(after, metric->unit).text);
   if (isfinite(change_percent))
      printf("%+9.2f%%", change_percent);
   else
      printf("%10s", isnan(change_percent) ? "-" : "from 0");
   puts(fails ? "  FAIL" : "");
}

static json_t *
file_json(const struct result_file *file)
{
   return json_pack("{sO? sO? sI}", "device",
                    json_object_get(file->head, "device"), "simulated",
                    json_object_get(file->head, "simulated"), "frames",
                    (json_int_t)file->frames.count);
}

static void
print_changes_json(const struct comparison *comparison)
{
   json_t *whole =
      json_pack("{so so sO}", "before", file_json(&comparison->before), "after",
                file_json(&comparison->after), "metrics", comparison->changes);
   json_dumpf(whole, stdout, JSON_INDENT(2));
   putchar('\n');
   json_decref(whole);
}

/* False if a metric that is to be judged has lost its value. */
static bool
compare_metric(struct comparison *comparison, unsigned column)
{
   const struct metric *metric = metric_at(comparison->before.metrics, column);
   const int other = metrics_find(comparison->after.metrics, metric->symbol);
   const double before = totals_mean(&comparison->before.frames, column);
   const double after =
      other == NO_COLUMN ? NAN : totals_mean(&comparison->after.frames, other);
   const double change_percent =
      before == after ? 0 : 100 * (after - before) / before;

   const bool is_judged = !isnan(comparison->limit_percent) && !isnan(before) &&
                          (comparison->names->len || is_cost(metric));
   const bool fails = is_judged && change_percent > comparison->limit_percent;
   comparison->judged_count += is_judged && !isnan(after);
   comparison->failed_count += fails;

   show_change(comparison, metric, before, after, change_percent, fails);

   g_autofree char *symbol = format_printable(metric->symbol);
   if (other == NO_COLUMN)
      cli_warning("%s has no metric '%s'", comparison->after.path, symbol);
   else if (is_judged && isnan(after))
      cli_error("%s has no value of '%s'", comparison->after.path, symbol);
   return other == NO_COLUMN || !is_judged || !isnan(after);
}

static int
compare(struct comparison *comparison)
{
   if (!has_all_names(&comparison->before, comparison->names) ||
       !has_all_names(&comparison->after, comparison->names))
      return EXIT_TROUBLE;

   warn_of_unlike_runs(comparison);
   if (!comparison->changes) {
      introduce("before", &comparison->before);
      introduce("after", &comparison->after);
      printf("\n%-32s %10s %10s %10s\n", "mean for a frame", "before", "after",
             "change");
   }

   bool complete = true;
   const GPtrArray *metrics = comparison->before.metrics;
   for (unsigned column = 0; column < metrics->len; column++) {
      if (!comparison->names->len ||
          is_named(comparison, metric_at(metrics, column)))
         complete &= compare_metric(comparison, column);
   }
   if (comparison->changes)
      print_changes_json(comparison);

   if (isnan(comparison->limit_percent))
      return EXIT_SUCCESS;
   if (comparison->failed_count) {
      cli_error("%u of %u metrics grew by more than %g%%",
                comparison->failed_count, comparison->judged_count,
                comparison->limit_percent);
      return EXIT_WORSE;
   }
   if (!comparison->judged_count)
      cli_error("the results share no cost to judge; name metrics with -c");
   return complete && comparison->judged_count ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static bool
parse_percent(const char *text, double *percent)
{
   char *rest;
   *percent = g_ascii_strtod(text, &rest);
   return rest != text && (!*rest || strcmp(rest, "%") == 0) &&
          isfinite(*percent) && *percent >= 0;
}

int
command_diff(int argc, char **argv)
{
   static const struct option options[] = {
      {"fail-above", required_argument, NULL, 'F'},
      {"counters", required_argument, NULL, 'c'},
      {"json", no_argument, NULL, 'j'},
      {"help", no_argument, NULL, 'h'},
      {0},
   };
   g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
   struct comparison comparison = {.names = names, .limit_percent = NAN};
   bool as_json = false;

   for (int key; (key = getopt_long(argc, argv, "c:h", options, NULL)) != -1;) {
      switch (key) {
      case 'F':
         if (!parse_percent(optarg, &comparison.limit_percent))
            return cli_usage_error(
               "--fail-above takes a percentage of 0 or more, not '%s'",
               optarg);
         break;
      case 'c':
         split_names(names, optarg);
         break;
      case 'j':
         as_json = true;
         break;
      case 'h':
         fputs(help, stdout);
         return EXIT_SUCCESS;
      default:
         return cli_try_help();
      }
   }
   if (argc - optind != 2)
      return cli_usage_error("diff takes two files");

   comparison.changes = as_json ? json_array() : NULL;
   const int status =
      result_file_read(&comparison.before, argv[optind]) &&
            result_file_read(&comparison.after, argv[optind + 1])
         ? compare(&comparison)
         : EXIT_TROUBLE;
   json_decref(comparison.changes);
   result_file_clear(&comparison.before);
   result_file_clear(&comparison.after);
   return status;
}
