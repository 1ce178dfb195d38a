/* SPDX-License-Identifier: MIT */

/* The summary for a terminal. */

#include <inttypes.h>

#include "../verdict.h"
#include "common/format.h"
#include "output.h"

#define LISTED_PASSES  5
#define LISTED_DRAWS   10
#define LISTED_SHADERS 12

static void
put_label(FILE *file, const char *label)
{
   g_autofree char *printable = format_printable(label);
   fprintf(file, "%s%s\n", label[0] ? "  " : "", printable);
}

static const struct metric *
cost_metric(const struct analysis *analysis)
{
   return metric_at(analysis->profile->metrics, analysis->cost_column);
}

static void
put_percentiles(FILE *file, const char *name, const GArray *times_ns)
{
   if (times_ns->len)
      fprintf(file, "  %-13s p50 %-8s  p90 %-8s  p99 %-8s  max %s\n", name,
              format_value(percentile(times_ns, 50), "ns").text,
              format_value(percentile(times_ns, 90), "ns").text,
              format_value(percentile(times_ns, 99), "ns").text,
              format_value(percentile(times_ns, 100), "ns").text);
}

static void
put_frame_times(FILE *file, const struct analysis *analysis)
{
   if (!analysis->frame_times_ns->len) {
      fputs("\nNo frame times: the program ended no frame (see --frame-end).\n",
            file);
      return;
   }

   const struct spool_options *options = &analysis->profile->options;
   fprintf(file, "\nFrame time%s\n",
           options->is_replay
              ? " (the swaps are apitrace's, which wait for no display)"
           : options->level == SPOOL_DRAW
              ? " (with the cost of measuring each draw)"
              : "");
   put_percentiles(file, "swap to swap", analysis->frame_times_ns);
   put_percentiles(file, "GPU time", analysis->gpu_times_ns);

   const struct metric *cost = cost_metric(analysis);
   fprintf(file, "\nSlowest frames\n  %7s %10s %10s\n", "frame", "time",
           cost->symbol);
   for (unsigned i = 0; i < analysis->slowest_count; i++) {
      const struct slow_frame *frame = &analysis->slowest[i];
      fprintf(file, "  %7" PRIu64 " %10s %10s\n", frame->frame,
              format_value(frame->time_ns, "ns").text,
              format_value(frame->cost, cost->unit).text);
   }
}

static void
put_means(FILE *file, const struct analysis *analysis)
{
   const GPtrArray *metrics = analysis->profile->metrics;
   fputs("\nMean for a frame\n", file);
   for (unsigned column = 0; column < metrics->len; column++) {
      const struct metric *metric = metric_at(metrics, column);
      fprintf(file, "  %-32s %10s\n", metric->symbol,
              format_value(totals_mean(&analysis->frames, column), metric->unit)
                 .text);
   }
}

static void
put_hot_spot(FILE *file, const struct analysis *analysis,
             const struct hot_spot *spot, bool is_draw)
{
   const double count = (double)spot->count;
   fprintf(
      file, "  %6s %9s %9s %9s %6" PRIu64 " %3u %4u",
      format_value(100 * spot->cost / analysis->total_cost, "percent").text,
      format_value(spot->cost / count, cost_metric(analysis)->unit).text,
      format_count(spot->vertices / count).text,
      format_count(spot->fragments / count).text, spot->worst_frame,
      spot->key.context, spot->key.pass);
   if (is_draw)
      fprintf(file, " %5u %7u  %s", spot->key.draw, spot->key.program,
              g_quark_to_string(spot->key.call));
   else
      fprintf(file, " %11u", spot->key.framebuffer);
   put_label(file, spot->name);
}

static void
put_hot_spots(FILE *file, const struct analysis *analysis,
              enum spool_level level)
{
   const GPtrArray *spots = analysis->hot_spots[level];
   const bool is_draw = level == SPOOL_DRAW;
   if (!spots->len)
      return;

   fprintf(file,
           "\nCostliest %s, by %s over all frames\n"
           "   share      mean  vertices fragments  worst ctx pass %s\n",
           is_draw ? "draws" : "passes", cost_metric(analysis)->symbol,
           is_draw ? " draw program  call" : "framebuffer");
   for (unsigned i = 0;
        i < MIN(spots->len, is_draw ? LISTED_DRAWS : LISTED_PASSES); i++)
      put_hot_spot(file, analysis, spots->pdata[i], is_draw);
}

static int
worst_shader_first(const void *left, const void *right)
{
   const struct shader *a = *(struct shader *const *)left;
   const struct shader *b = *(struct shader *const *)right;
   return a->spills != b->spills ? b->spills - a->spills
                                 : b->instructions - a->instructions;
}

static void
put_shaders(FILE *file, const struct analysis *analysis)
{
   g_autoptr(GPtrArray) shaders = g_ptr_array_new();
   for (unsigned i = 0; i < analysis->shaders->len; i++) {
      struct shader *shader =
         &g_array_index(analysis->shaders, struct shader, i);
      if (shader->stage)
         g_ptr_array_add(shaders, shader);
   }
   if (!shaders->len)
      return;

   g_ptr_array_sort(shaders, worst_shader_first);
   fputs("\nLargest shaders\n  ctx program stage SIMD instructions spills\n",
         file);
   for (unsigned i = 0; i < MIN(shaders->len, LISTED_SHADERS); i++) {
      const struct shader *shader = shaders->pdata[i];
      fprintf(file, "  %3u %7u %5s %4d %12d %6d", shader->context,
              shader->program, shader->stage, shader->simd_width,
              shader->instructions, shader->spills);
      put_label(file, shader->label);
   }
}

static void
put_verdict(FILE *file, const struct analysis *analysis)
{
   struct verdict verdict;
   verdict_init(&verdict, analysis);
   fprintf(file, "\nLikely bottleneck: %s\n  %s\n", verdict.bottleneck,
           verdict.reason);
   for (unsigned i = 0; i < verdict.figures->len; i++)
      fprintf(file, "  %s\n", (const char *)verdict.figures->pdata[i]);
   verdict_clear(&verdict);
}

void
write_summary(FILE *file, const struct analysis *analysis)
{
   fprintf(file, "%s%s, %s\n%" PRIu64 " frames, %" PRIu64 " rows, one per %s\n",
           analysis->device, analysis->is_simulated ? " (simulated)" : "",
           analysis->driver, analysis->frames.count, analysis->row_count,
           level_name(analysis->profile->options.level));

   put_frame_times(file, analysis);
   put_means(file, analysis);
   put_hot_spots(file, analysis, SPOOL_PASS);
   put_hot_spots(file, analysis, SPOOL_DRAW);
   put_shaders(file, analysis);
   put_verdict(file, analysis);
}
