/* SPDX-License-Identifier: MIT */

/* The summary for a terminal. */

#include <inttypes.h>
#include <string.h>

#include "common/format.h"
#include "output.h"
#include "profiler/analysis/verdict.h"
#include "summary_costs.h"

#define LISTED_FRAMES 5

static void
put_title(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   g_autofree char *device = format_printable(profile_text(profile, "device"));
   g_autofree char *driver = format_printable(profile_text(profile, "driver"));
   g_autofree char *used =
      format_printable(profile_text(profile, "driver_used"));

   fprintf(file, "%s%s, %s", device,
           profile->is_simulated ? " (simulated)" : "", driver);
   if (strcmp(used, "system") == 0)
      fprintf(file, " (the system's driver%s)",
              json_is_true(json_object_get(profile->facts, "counter_module"))
                 ? ", with our counter module"
                 : "");
   else if (used[0])
      fprintf(file, " (our %s)", strcmp(used, "unknown") == 0 ? "Mesa" : used);

   fprintf(file, "\n%" PRIu64 " frames, %" PRIu64 " rows, one per %s",
           analysis->frames.count, analysis->row_count,
           level_names[profile->options.level]);
   if (profile->run_count > 1)
      fprintf(file, ", in the first of %u runs", profile->run_count);
   fputc('\n', file);
}

static void
put_sentences(FILE *file, const char *heading, const json_t *sentences)
{
   size_t i;
   const json_t *sentence;
   json_array_foreach(sentences, i, sentence)
   {
      fputs(heading, file);
      summary_end_line(
         file, json_is_string(sentence) ? json_string_value(sentence) : "");
   }
}

static void
put_problems(FILE *file, const struct profile *profile)
{
   const json_t *facts = profile->facts;
   put_sentences(file, "Incomplete:", json_object_get(facts, "problems"));
   put_sentences(file, "Caution:", json_object_get(facts, "warnings"));
   put_sentences(file, "Caution:", json_object_get(facts, "known_faults"));
}

static void
put_flagged(FILE *file, const struct analysis *analysis)
{
   const char *status;
   const json_t *count;
   json_object_foreach(analysis->rows_by_status, status, count)
   {
      fprintf(file, "Flagged: %lld rows", json_integer_value(count));
      summary_end_line(file, status);
   }
}

static void
put_percentiles(FILE *file, const char *name, const GArray *times_ns,
                const char *remark)
{
   if (times_ns->len)
      fprintf(file, "  %-13s p50 %-8s  p90 %-8s  p99 %-8s  max %s%s\n", name,
              format_value(percentile(times_ns, 50), "ns").text,
              format_value(percentile(times_ns, 90), "ns").text,
              format_value(percentile(times_ns, 99), "ns").text,
              format_value(percentile(times_ns, 100), "ns").text, remark);
}

static void
put_slowest(FILE *file, const struct analysis *analysis)
{
   const struct metric *cost = analysis_cost_metric(analysis);
   fprintf(file,
           "\nSlowest frames, by net time: without the profiler's, and at "
           "least the GPU's\n"
           "  %7s %10s %10s %10s  cause\n",
           "frame", "time", "net", cost->symbol);
   for (unsigned i = 0; i < MIN(analysis->slowest_count, LISTED_FRAMES); i++) {
      const struct slow_frame *frame = &analysis->slowest[i];
      const char *culprit = member_text(frame->culprit, "text");
      fprintf(file, "  %7" PRIu64 " %10s %10s %10s  %-*s", frame->frame,
              format_value(frame->frame_ns, "ns").text,
              format_value(frame->rank_ns, "ns").text,
              format_value(frame->cost, cost->unit).text, culprit[0] ? 8 : 0,
              cause_names[frame->cause]);
      summary_end_line(file, culprit);
   }
}

static void
put_frame_times(FILE *file, const struct analysis *analysis)
{
   if (!analysis->frame_times_ns->len) {
      fputs("\nNo frame times: the program ended no frame (see --frame-end).\n",
            file);
      return;
   }

   const struct profile *profile = analysis->profile;
   fprintf(file, "\nFrame time%s\n",
           profile->options.is_replay
              ? " (the swaps are apitrace's, which wait for no display)"
           : profile->options.level == SPOOL_DRAW
              ? " (with the cost of measuring each draw)"
              : "");
   put_percentiles(file, "swap to swap", analysis->frame_times_ns, "");
   put_percentiles(file, "GPU time", analysis->gpu_times_ns,
                   profile->is_simulated ? "  modelled" : "");
   put_slowest(file, analysis);
}

static void
put_means(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   if (profile->run_count > 1)
      fprintf(file,
              "\nMean for a frame: the median of %u runs, and their spread\n",
              profile->run_count);
   else
      fputs("\nMean for a frame\n", file);

   for (unsigned column = 0; column < profile->metrics->len; column++) {
      const struct metric *metric = metric_at(profile->metrics, column);
      const struct run_spread runs = analysis_over_runs(analysis, column);
      g_autofree char *symbol = format_printable(metric->symbol);
      fprintf(file, "  %-32s %10s", symbol,
              format_value(runs.median, metric->unit).text);
      if (profile->run_count > 1)
         fprintf(file, " %10s to %-10s",
                 format_value(runs.least, metric->unit).text,
                 format_value(runs.most, metric->unit).text);

      const bool needs_remark =
         profile->is_simulated || metric->origin == ORIGIN_UNVERIFIED;
      summary_end_line(file, needs_remark ? origin_names[metric->origin] : "");
   }
}

static void
put_verdict(FILE *file, const struct analysis *analysis)
{
   struct verdict verdict;
   verdict_init(&verdict, analysis);
   fprintf(file, "\nCause: %s\n", cause_names[verdict.cause]);
   if (verdict.reason != cause_advice[verdict.cause])
      fprintf(file, "  %s\n", cause_advice[verdict.cause]);
   if (verdict.hitch_count)
      fprintf(file, "Hitches: %" PRIu64 ", most of their time from %s\n",
              verdict.hitch_count, cause_names[verdict.hitch_cause]);
   if (verdict.hitch_count && verdict.hitch_cause != verdict.cause)
      fprintf(file, "  %s\n", cause_advice[verdict.hitch_cause]);

   fprintf(file, "Likely bottleneck: %s%s\n  %s\n", verdict.bottleneck,
           analysis->profile->is_simulated ? " (modelled)" : "",
           verdict.reason);
   for (unsigned i = 0; i < verdict.figures->len; i++)
      summary_end_line(file, verdict.figures->pdata[i]);
   verdict_clear(&verdict);
}

void
write_summary(FILE *file, const struct analysis *analysis)
{
   if (analysis_is_opencl_alone(analysis)) {
      put_problems(file, analysis->profile);
      opencl_write_summary(file, analysis->opencl);
      return;
   }

   put_title(file, analysis);
   put_problems(file, analysis->profile);
   put_flagged(file, analysis);
   put_frame_times(file, analysis);
   put_means(file, analysis);
   summary_put_costs(file, analysis);
   put_verdict(file, analysis);
   if (analysis->opencl) {
      fputc('\n', file);
      opencl_write_summary(file, analysis->opencl);
   }
}
