/* SPDX-License-Identifier: MIT */

#include "describe.h"

#include <stdlib.h>

#include "profiler/analysis/bottleneck.h"
#include "profiler/analysis/verdict.h"

#define LISTED_FUNCTIONS 30
#define LISTED_TOTALS    10

void
append_number(GString *line, double finite_value, int digits)
{
   if (finite_value < 0 || finite_value >= 0x1p63 ||
       finite_value != floor(finite_value)) {
      g_string_append_printf(line, "%.*g", digits, finite_value);
      return;
   }
   char text[20];
   unsigned first = sizeof(text);
   uint64_t number = (uint64_t)finite_value;
   do {
      text[--first] = (char)('0' + number % 10);
      number /= 10;
   } while (number);
   g_string_append_len(line, text + first, (gssize)sizeof(text) - first);
}

void
append_json_string(GString *line, const char *text)
{
   const char *end = text;
   while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\')
      end++;
   if (!*end) {
      g_string_append_c(line, '"');
      g_string_append_len(line, text, end - text);
      g_string_append_c(line, '"');
      return;
   }
   json_auto_t *string = json_string(text);
   g_autofree char *escaped = json_dumps(string, JSON_ENCODE_ANY);
   g_string_append(line, escaped);
}

json_t *
describe_values(const GPtrArray *metrics, const double *values)
{
   json_t *object = json_object();
   FOR_EACH(const struct metric, metric, metrics)
      json_object_set_new(object, metric->symbol, json_from_value(*values++));
   return object;
}

static json_t *
describe_named(const char *const *names, const double *values)
{
   json_t *object = json_object();
   for (; *names; names++)
      json_object_set_new(object, *names, json_from_value(*values++));
   return object;
}

static json_t *
describe_texts(const char *const *names, const char *const *texts)
{
   json_t *object = json_object();
   for (; *names; names++)
      json_object_set_new(object, *names, json_string(*texts++));
   return object;
}

json_t *
describe_frame(const struct frame *frame, const struct member *members)
{
   const struct columns *columns = frame->row.columns;
   json_t *object = members_write(NULL, members, frame);
   json_object_set_new(object, "values",
                       describe_values(columns->metrics, frame->row.values));

   json_auto_t *inputs = json_array();
   for (unsigned i = columns->metrics->len; i < value_count(columns); i++)
      json_array_append_new(inputs, json_from_value(frame->row.values[i]));
   if (columns->inputs->len)
      json_object_set(object, "inputs", inputs);
   return object;
}

static json_t *
describe_totals(const GPtrArray *totals, unsigned most,
                const struct member *identity, const struct member *further)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < MIN(totals->len, most); i++)
      json_array_append_new(
         list, members_write(members_write(NULL, identity, totals->pdata[i]),
                             further, totals->pdata[i]));
   return list;
}

static json_t *
describe_percentiles(const GArray *times)
{
   return describe_named(
      (const char *[]){"p50", "p90", "p99", "max", NULL},
      (double[]){percentile(times, 50), percentile(times, 90),
                 percentile(times, 99), percentile(times, 100)});
}

static json_t *
describe_repeats(const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->columns.metrics;
   if (analysis->profile->run_count < 2)
      return json_null();

   json_t *object = json_object();
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct run_spread runs = analysis_over_runs(analysis, column);
      json_object_set_new(
         object, metric_at(metrics, column)->symbol,
         describe_named((const char *[]){"median", "min", "max", NULL},
                        (double[]){runs.median, runs.least, runs.most}));
   }
   return object;
}

static json_t *
describe_summary(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *verdict = members_write(NULL, verdict_members, &analysis->verdict);
   if (analysis_has_only_queues(analysis))
      members_write(verdict, queue_verdict_members, &analysis->queues.verdict);
   if (!analysis_has_work(analysis)) {
      json_decref(verdict);
      verdict = json_null();
   }

   json_t *summary =
      json_pack("{sI sI sI so so so so so so so ss so}", "frames",
                (json_int_t)analysis->frames.count, "rows",
                (json_int_t)analysis_all_rows(analysis), "unread_rows",
                (json_int_t)profile->unread_rows, "flagged",
                list_write(flag_members, analysis->flags), "frame_time_ns",
                describe_percentiles(analysis->frame_times_ns), "gpu_time_ns",
                describe_percentiles(analysis->gpu_times_ns), "per_frame",
                describe_values(profile->columns.metrics, analysis->run_means),
                "repeats", describe_repeats(analysis), "slowest_frames",
                list_write(slow_frame_members, analysis->slowest), "cause_ns",
                describe_named(cause_names, analysis->sums + SUM_CAUSE),
                "ranked_by", cost_metric(profile)->symbol, "verdict", verdict);
   json_object_set_new(summary, "missing_rows",
                       json_integer(analysis->missing_rows));
   json_object_set_new(
      summary, "missing_frames",
      describe_values(profile->columns.metrics, analysis->missing_frames));
   json_object_set_new(summary, "costliest_functions",
                       describe_totals(analysis->functions, LISTED_FUNCTIONS,
                                       function_total_members,
                                       (const struct member[]){{0}}));
   for (unsigned kind = 0; kind < TOTAL_TABLE_COUNT; kind++)
      json_object_set_new(
         summary, text_printf("costliest_%s", total_tables[kind].name),
         describe_totals(analysis->totals->ranked[kind], LISTED_TOTALS,
                         total_tables[kind].identity, costliest_members));
   return summary;
}

static json_t *
describe_queues(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *object = members_write(NULL, queue_members, profile);
   json_object_set_new(
      object, "metrics",
      list_write(queue_metric_members, profile->queue_columns.metrics));
   members_write(object, run_totals_members, &analysis->queues);
   members_write(object, first_run_members, &analysis->queues);

   json_t *advice = json_object();
   const struct rules rules = rules_of_queues(profile);
   FOR_EACH(const struct finding, finding, rules.findings) {
      if (!json_object_get(advice, finding->bottleneck))
         json_object_set_new(advice, finding->bottleneck,
                             json_string(finding->reason));
   }
   json_object_set_new(object, "advice", advice);

   /* --repeat runs the program several times. For each run after the first,
    * only the sums over the whole run are kept. These cannot be limited to a
    * range of frames, so they are left out if the user has selected a range.
    */
   if (profile->later_totals->len && range_is_all(analysis->range))
      json_object_set_new(
         object, "repeats",
         list_write(run_totals_members, profile->later_totals));
   return object;
}

json_t *
describe_profile(const struct analysis *analysis, const char *queues_member)
{
   const struct profile *profile = analysis->profile;
   const char *advice[CAUSE_COUNT];
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      advice[cause] = profile_advice(profile, cause);
   const char *bottleneck_advice[BOTTLENECK_COUNT];
   for (unsigned stage = 0; stage < BOTTLENECK_COUNT; stage++)
      bottleneck_advice[stage] = profile_bottleneck_advice(profile, stage);

   json_t *object = json_pack("{ss si}", "format", PROFILE_FORMAT, "version",
                              PROFILE_FORMAT_VERSION);
   columns_write(members_write(object, profile_members, profile),
                 &profile->columns);
   json_object_update_new(
      object, json_pack("{so s{so so sf}}", "summary",
                        describe_summary(analysis), "advice", "causes",
                        describe_texts(cause_names, advice), "bottlenecks",
                        describe_texts(bottleneck_names, bottleneck_advice),
                        "memory_bound_share", MEMORY_BOUND_SHARE));

   for (unsigned kind = 0; kind < TOTAL_TABLE_COUNT; kind++) {
      const struct total_table *table = &total_tables[kind];
      json_object_set_new(object, table->name,
                          describe_totals(analysis->totals->items[kind],
                                          UINT_MAX, table->identity,
                                          table->in_table));
   }
   if (profile->queues->len)
      json_object_set_new(object,
                          queues_member ? queues_member
                                        : profile->queue_columns.api->member,
                          describe_queues(analysis));
   return object;
}
