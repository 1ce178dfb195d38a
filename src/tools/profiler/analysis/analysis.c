/* SPDX-License-Identifier: MIT */

#include "analysis.h"

#include <string.h>

#include "profiler/json_values.h"
#include "table.h"

static void
add_slow_frame(struct analysis *analysis, struct slow_frame frame)
{
   unsigned place = analysis->slowest_count;
   while (place && frame.rank_ns > analysis->slowest[place - 1].rank_ns)
      place--;
   if (place == SLOWEST_FRAMES)
      return;

   if (analysis->slowest_count == SLOWEST_FRAMES)
      json_decref(analysis->slowest[--analysis->slowest_count].culprit);
   memmove(&analysis->slowest[place + 1], &analysis->slowest[place],
           (analysis->slowest_count++ - place) * sizeof(frame));
   analysis->slowest[place] = frame;
   json_incref(frame.culprit);
}

static void
add_to_tally(struct tally *tally, const struct frame_info *info)
{
   tally->frame_count++;
   tally->hitch_count += info->is_hitch;
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++) {
      tally->cause_ns[cause] += info->cause_ns[cause];
      tally->frames_ns[info->cause] += info->cause_ns[cause];
      if (info->is_hitch)
         tally->hitches_ns[info->cause] += info->cause_ns[cause];
   }
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      tally->bottleneck_ns[i] += info->bottleneck_ns[i];
   tally->measuring_ns += info->measuring_ns;
}

static void
add_frame(struct analysis *analysis, const struct row *row)
{
   const struct frame_info *info = row->frame_info;
   analysis->draw_count += row->draw_count;
   totals_add(&analysis->frames, row->values);
   add_to_tally(row->frame ? &analysis->later : &analysis->start_up, info);

   const struct slow_frame frame = {
      .frame = row->frame,
      .frame_ns = (double)row->frame_ns,
      .gpu_ns = row_value(row, analysis->columns.gpu_time),
      .cost = row->cost,
      .rank_ns = info->rank_ns,
      .cause = info->cause,
      .is_hitch = info->is_hitch,
      .culprit = info->culprit,
   };
   if (!isnan(frame.gpu_ns))
      g_array_append_val(analysis->gpu_times_ns, frame.gpu_ns);
   if (row->frame_ns)
      g_array_append_val(analysis->frame_times_ns, frame.frame_ns);
   if (!isnan(frame.rank_ns))
      add_slow_frame(analysis, frame);
}

static void
add_row(struct row *row, void *data)
{
   struct analysis *analysis = data;
   if (!analysis->profile->source->has_whole_frames)
      analysis->origin_ns = MIN(analysis->origin_ns, row->start_ns);
   if (row->rounds_disagree && !analysis->disagreeing_rows++)
      analysis->first_disagreeing_frame = row->frame;

   if (row->frame_info)
      add_frame(analysis, row);
   if (!row_is_measured(analysis->profile, row))
      return;

   analysis->row_count++;
   count_flagged(analysis->rows_by_status, row->status);
   costs_add(analysis->costs, row, row_value(row, analysis->columns.vertices),
             row_value(row, analysis->columns.fragments));
}

/* An experiment speaks for all the draws that match its own, earlier ones too.
 */
static void
note_experiment(struct row *row, void *data)
{
   struct costs *costs = data;
   if (row->level != SPOOL_DRAW)
      return;
   costs_identify(costs, row);
   if (row->experiment)
      costs_add_experiment(costs, row);
}

static unsigned
choose_cost_column(const GPtrArray *metrics)
{
   const int gpu_time = metrics_find(metrics, "gpu_time");
   if (gpu_time != NO_COLUMN)
      return gpu_time;
   for (unsigned column = 0; column < metrics->len; column++) {
      if (metric_at(metrics, column)->is_additive)
         return column;
   }
   return 0;
}

static void
add_values(struct row *frame, void *totals)
{
   totals_add(totals, frame->values);
}

static void
find_run_means(struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const unsigned column_count = profile->metrics->len;
   double *means = g_new(double, (size_t)profile->run_count *column_count);
   analysis->run_means = means;

   struct totals frames;
   totals_init(&frames, profile);
   for (unsigned run = 0; run < profile->run_count; run++) {
      totals_reset(&frames);
      if (run)
         frames_read(profile, run, analysis->range, add_values, &frames);
      for (unsigned column = 0; column < column_count; column++)
         *means++ = totals_mean(run ? &frames : &analysis->frames, column);
   }
   totals_clear(&frames);
}

/* After GL's rows, whose origin it shares. */
static void
add_opencl(struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const bool has_frames = analysis->origin_ns != UINT64_MAX;
   analysis->origin_ns =
      MIN(analysis->origin_ns, opencl_first_ns(profile->opencl));
   analysis->commands = (struct opencl_view){
      profile->opencl,       analysis->origin_ns,  has_frames,
      analysis->range.first, analysis->range.last,
   };
   analysis->opencl = opencl_analyse(&analysis->commands);

   size_t i;
   json_t *flagged;
   json_array_foreach(json_object_get(analysis->opencl, "flagged"), i, flagged)
   {
      const char *status = member_text(flagged, "status");
      json_object_set(analysis->rows_by_status, status,
                      json_object_get(flagged, "rows"));
      json_object_set(profile->explanations, status,
                      json_object_get(flagged, "explanation"));
   }
}

uint64_t
analysis_all_rows(const struct analysis *analysis)
{
   return analysis->row_count + member_index(analysis->opencl, "commands", 0);
}

void
analysis_init(struct analysis *analysis, const struct profile *profile,
              struct frame_range range)
{
   *analysis = (struct analysis){
      .profile = profile,
      .range = range,
      .columns = columns_find(profile->metrics),
      .cost_column = choose_cost_column(profile->metrics),
      .origin_ns = profile->source->has_whole_frames ? 0 : UINT64_MAX,
      .rows_by_status = json_object(),
      .frame_times_ns = g_array_new(false, false, sizeof(double)),
      .gpu_times_ns = g_array_new(false, false, sizeof(double)),
      .costs = g_new(struct costs, 1),
   };
   totals_init(&analysis->frames, profile);
   costs_init(analysis->costs, profile);

   if (profile->options.explains)
      table_read(profile, 0, false, note_experiment, analysis->costs);
   analysis_read(analysis, add_row, analysis);

   g_array_sort(analysis->frame_times_ns, compare_doubles);
   g_array_sort(analysis->gpu_times_ns, compare_doubles);
   costs_rank(analysis->costs);
   find_run_means(analysis);
   if (profile->opencl)
      add_opencl(analysis);
}

void
analysis_clear(struct analysis *analysis)
{
   for (unsigned i = 0; i < analysis->slowest_count; i++)
      json_decref(analysis->slowest[i].culprit);
   json_decref(analysis->rows_by_status);
   json_decref(analysis->opencl);
   g_array_unref(analysis->frame_times_ns);
   g_array_unref(analysis->gpu_times_ns);
   totals_clear(&analysis->frames);
   costs_clear(analysis->costs);
   g_free(analysis->costs);
   g_free(analysis->run_means);
}

const struct tally *
analysis_judged(const struct analysis *analysis)
{
   return analysis->later.frame_count ? &analysis->later : &analysis->start_up;
}

const struct metric *
analysis_cost_metric(const struct analysis *analysis)
{
   return metric_at(analysis->profile->metrics, analysis->cost_column);
}

double
analysis_per_frame(const struct analysis *analysis, int column)
{
   return column == NO_COLUMN ? NAN : totals_mean(&analysis->frames, column);
}

struct run_spread
analysis_over_runs(const struct analysis *analysis, unsigned column)
{
   const struct profile *profile = analysis->profile;
   double means[MAX_RUNS];
   unsigned count = 0;
   for (size_t run = 0; run < profile->run_count; run++) {
      means[count] = analysis->run_means[run * profile->metrics->len + column];
      count += !isnan(means[count]);
   }
   if (!count)
      return (struct run_spread){NAN, NAN, NAN};

   const double median = median_of(means, count);
   return (struct run_spread){median, means[0], means[count - 1]};
}
