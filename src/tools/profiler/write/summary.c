/* SPDX-License-Identifier: MIT */

/* Writes the text summary, for a terminal or a .txt file. */

#include <inttypes.h>
#include <string.h>

#include "common/format.h"
#include "profiler/analysis/verdict.h"
#include "summary_tables.h"
#include "writers.h"

#define LISTED_FRAMES 5

static void
put_title(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const char *used = profile->first.driver_used;

   fprintf(file, "%s%s, %s", text_printable(profile->first.device),
           profile->is_simulated ? " (simulated)" : "",
           text_printable(profile->first.driver));
   if (g_strcmp0(used, "system") == 0)
      fprintf(file, " (the system's driver%s)",
              profile->first.has_module == true ? ", with our counter module"
                                                : "");
   else if (used)
      fprintf(file, " (our %s)",
              g_str_equal(used, "unknown") ? "Mesa" : text_printable(used));
   fprintf(file, "\n%s, %s, one per %s",
           format_plural(analysis->frames.count, "frame", "frames").text,
           format_plural(analysis->row_count, "row", "rows").text,
           level_names[profile->options.level]);
   if (profile->run_count > 1)
      fprintf(file, ", in the first of %" PRId64 " runs", profile->run_count);
   fputc('\n', file);
}

static void
put_sentences(FILE *file, const char *heading, const GPtrArray *sentences)
{
   FOR_EACH(const char, sentence, sentences) {
      fputs(heading, file);
      summary_end_line(file, sentence);
   }
}

/* Returns a remark that says how many frames have no value for the metric with
 * the index "column". Returns "" if all have one, or if "column" is NONE.
 */
static const char *
gap_in_frames(const struct analysis *analysis, int column)
{
   return column == NONE || !analysis->missing_frames[column]
             ? ""
             : text_printf(
                  "  (no value in %.0f of %s)",
                  analysis->missing_frames[column],
                  format_plural(analysis->frames.count, "frame", "frames")
                     .text);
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

/* Returns the text that says what is to blame for a slow frame, or NULL. If the
 * function that was responsible is known, but the text does not name it yet,
 * "called from FUNCTION" is appended.
 */
static const char *
culprit_line(const struct culprit *culprit)
{
   if (!culprit->text || !culprit->function ||
       strstr(culprit->text, culprit->function))
      return culprit->text;
   return text_printf("%s; called from %s", culprit->text, culprit->function);
}

/* Returns "culprit", the text that says what is to blame for a slow frame,
 * which may be NULL. If the frame lost even more time waiting for a free CPU
 * core than it spent on the activity that is blamed, the length of that wait is
 * appended to the text.
 */
static const char *
with_starvation(const struct frame *frame, const char *culprit)
{
   const double starved_ns = frame->cause_ns[CAUSE_STARVED];
   if (starved_ns <= frame->cause_ns[frame->cause])
      return culprit;
   return text_printf("%s%salso starved for %s", culprit ?: "",
                      culprit ? "; " : "", format_value(starved_ns, "ns").text);
}

static void
put_slowest(FILE *file, const struct analysis *analysis)
{
   const struct metric *cost = cost_metric(analysis->profile);
   fprintf(file,
           "\nSlowest frames, by net time (without the profiler's overhead)\n"
           "  %7s %10s %10s %10s  cause\n",
           "frame", "time", "net", text_printable(cost->symbol));

   for (unsigned i = 0; i < MIN(analysis->slowest->len, LISTED_FRAMES); i++) {
      const struct frame *frame = analysis->slowest->pdata[i];
      const char *culprit =
         with_starvation(frame, culprit_line(&frame->culprit));
      fprintf(file, "  %7" PRId64 " %10s %10s %10s  %-*s", frame->row.frame,
              format_value(frame->frame_ns, "ns").text,
              format_value(frame->rank_ns, "ns").text,
              format_value(frame->row.cost, cost->unit).text, culprit ? 8 : 0,
              cause_names[frame->cause]);
      summary_end_line(file, culprit ? culprit : "");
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
              ? " (of the replay, whose swaps do not wait for a display)"
           : profile->options.level == SPOOL_DRAW
              ? " (including the cost of measuring each draw)"
              : "");
   put_percentiles(file, "swap to swap", analysis->frame_times_ns, "");
   put_percentiles(
      file, "GPU time", analysis->gpu_times_ns,
      text_printf(
         "%s%s",
         gap_in_frames(analysis, profile->columns.known[KNOWN_GPU_TIME]),
         profile->is_simulated ? "  modelled" : ""));
   put_slowest(file, analysis);
}

static void
put_means(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   if (profile->run_count > 1)
      fprintf(file,
              "\nMean for a frame: the median of %" PRId64
              " runs, and their spread\n",
              profile->run_count);
   else
      fputs("\nMean for a frame\n", file);

   for (unsigned column = 0; column < profile->columns.metrics->len; column++) {
      const struct metric *metric = metric_at(profile->columns.metrics, column);
      const struct run_spread runs = analysis_over_runs(analysis, column);
      fprintf(file, "  %-32s %10s", text_printable(metric->symbol),
              format_value(runs.median, metric->unit).text);
      if (profile->run_count > 1)
         fprintf(file, " %10s to %-10s",
                 format_value(runs.least, metric->unit).text,
                 format_value(runs.most, metric->unit).text);

      fputs(gap_in_frames(analysis, (int)column), file);
      const bool needs_remark =
         profile->is_simulated || metric->origin == ORIGIN_UNVERIFIED;
      summary_end_line(file, needs_remark ? origin_names[metric->origin] : "");
   }
}

static void
put_verdict(FILE *file, const struct analysis *analysis)
{
   const struct verdict *verdict = &analysis->verdict;
   const struct profile *profile = analysis->profile;

   fprintf(file, "\nCause: %s\n", cause_names[verdict->cause]);
   if (verdict->reason != profile_advice(profile, verdict->cause))
      summary_end_line(file, profile_advice(profile, verdict->cause));
   if (verdict->hitch_count)
      fprintf(file, "Hitches: %" PRId64 ", most of their time from %s\n",
              verdict->hitch_count, cause_names[verdict->hitch_cause]);
   if (verdict->hitch_count && verdict->hitch_cause != verdict->cause)
      summary_end_line(file, profile_advice(profile, verdict->hitch_cause));
   fprintf(file, "Likely bottleneck: %s%s\n  %s\n", verdict->bottleneck,
           verdict->is_modelled ? " (modelled)" : "", verdict->reason);
   put_sentences(file, "", verdict->figures);
   if (index_of_largest(analysis->sums + SUM_CAUSE, CAUSE_COUNT,
                        verdict->cause) != verdict->cause)
      summary_end_line(file, CAUSE_NOTE);
}

void
write_summary(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const bool has_frames = !analysis_has_only_queues(analysis);
   if (has_frames)
      put_title(file, analysis);
   put_sentences(file, "Incomplete:", profile->problems);
   put_sentences(file, "Caution:", profile->warnings);
   put_sentences(file, "Caution:", profile->known_faults);
   put_sentences(file, "Note:", profile->notes);

   if (has_frames) {
      FOR_EACH(const struct flag, flag, analysis->flags) {
         fprintf(file, "Flagged: %s",
                 format_plural(flag->count, "row", "rows").text);
         summary_end_line(file, flag->status);
      }
      put_frame_times(file, analysis);
      put_means(file, analysis);
      summary_put_functions(file, analysis);
      summary_put_context_tables(file, analysis);
      if (analysis_has_work(analysis))
         put_verdict(file, analysis);
   }
   if (profile->queues->len && analysis_has_work(analysis)) {
      const struct verdict *verdict = &analysis->queues.verdict;
      fputs(has_frames ? "\n" : "", file);
      summary_put_queue_tables(file, analysis);
      if (!has_frames)
         summary_put_functions(file, analysis);
      fprintf(file, "\n%s's verdict: %s. %s\n",
              profile->queue_columns.api->name, verdict->bottleneck,
              verdict->reason);
      put_sentences(file, "", verdict->figures);
   }
}
