/* SPDX-License-Identifier: MIT */

/* The .json file's member `summary`. */

#include "output.h"
#include "profiler/analysis/verdict.h"

static json_t *
describe_verdict(const struct analysis *analysis)
{
   struct verdict verdict;
   verdict_init(&verdict, analysis);
   json_t *figures = json_array();
   for (unsigned i = 0; i < verdict.figures->len; i++)
      json_array_append_new(figures, json_string(verdict.figures->pdata[i]));

   json_t *object = json_pack(
      "{ss ss ss ss so sb sI ss?}", "cause", cause_names[verdict.cause],
      "bottleneck", verdict.bottleneck, "gpu_bottleneck",
      bottleneck_names[verdict.gpu_bottleneck], "reason", verdict.reason,
      "figures", figures, "modelled", analysis->profile->is_simulated,
      "hitches", (json_int_t)verdict.hitch_count, "hitch_cause",
      verdict.hitch_count ? cause_names[verdict.hitch_cause] : NULL);
   verdict_clear(&verdict);
   if (analysis_is_opencl_alone(analysis))
      json_object_update(object, json_object_get(analysis->opencl, "verdict"));
   return object;
}

static json_t *
describe_flagged(const struct analysis *analysis)
{
   json_t *list = json_array(), *count;
   const char *status;
   json_object_foreach(analysis->rows_by_status, status, count)
      json_array_append_new(
         list,
         json_pack("{ss sO ss}", "status", status, "rows", count, "explanation",
                   member_text(analysis->profile->explanations, status)));
   return list;
}

static json_t *
describe_percentiles(const GArray *times)
{
   static const char *const names[] = {"p50", "p90", "p99", "max"};
   const double values[] = {percentile(times, 50), percentile(times, 90),
                            percentile(times, 99), percentile(times, 100)};
   return json_from_named(names, values, G_N_ELEMENTS(names));
}

static json_t *
describe_slowest(const struct analysis *analysis)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < analysis->slowest_count; i++) {
      const struct slow_frame *frame = &analysis->slowest[i];
      json_array_append_new(
         list,
         json_pack("{sI so so so ss sb sO?}", "frame", (json_int_t)frame->frame,
                   "frame_time_ns", json_from_value(frame->frame_ns),
                   "gpu_time_ns", json_from_value(frame->gpu_ns), "rank_ns",
                   json_from_value(frame->rank_ns), "cause",
                   cause_names[frame->cause], "hitch", frame->is_hitch,
                   "culprit", frame->culprit));
   }
   return list;
}

static json_t *
describe_repeats(const struct analysis *analysis)
{
   static const char *const names[] = {"median", "min", "max"};
   const GPtrArray *metrics = analysis->profile->metrics;
   if (analysis->profile->run_count < 2)
      return json_null();

   json_t *object = json_object();
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct run_spread runs = analysis_over_runs(analysis, column);
      const double values[] = {runs.median, runs.least, runs.most};
      json_object_set_new(object, metric_at(metrics, column)->symbol,
                          json_from_named(names, values, G_N_ELEMENTS(names)));
   }
   return object;
}

json_t *
describe_summary(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   return json_pack(
      "{sI sI sI so so so so so so so ss so so so so so}", "frames",
      (json_int_t)analysis->frames.count, "rows",
      (json_int_t)analysis_all_rows(analysis), "unread_rows",
      (json_int_t)profile->unread_rows, "flagged", describe_flagged(analysis),
      "frame_time_ns", describe_percentiles(analysis->frame_times_ns),
      "gpu_time_ns", describe_percentiles(analysis->gpu_times_ns), "per_frame",
      json_from_values(profile->metrics, analysis->run_means), "repeats",
      describe_repeats(analysis), "slowest_frames", describe_slowest(analysis),
      "cause_ns",
      json_from_named(cause_names, analysis_judged(analysis)->cause_ns,
                      CAUSE_COUNT),
      "ranked_by", analysis_cost_metric(analysis)->symbol, "costliest_programs",
      describe_costliest(analysis, TOTAL_PROGRAM), "costliest_passes",
      describe_costliest(analysis, TOTAL_PASS), "costliest_groups",
      describe_costliest(analysis, TOTAL_GROUP), "costliest_draws",
      describe_costliest(analysis, TOTAL_DRAW), "verdict",
      describe_verdict(analysis));
}
