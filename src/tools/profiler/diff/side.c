/* SPDX-License-Identifier: MIT */

#include "side.h"

#include "checks.h"
#include "common/cli.h"
#include "opencl_totals.h"
#include "profiler/source/saved.h"

struct run_reading {
   struct side *side;
   struct totals frames;
};

static void
add_frame(struct row *frame, void *data)
{
   struct run_reading *reading = data;
   totals_add(&reading->frames, frame->values);
   count_flagged(reading->side->flagged_frames, frame->status);
   for (unsigned i = 0; i < reading->side->profile.metrics->len; i++) {
      /* A ratio has no value where there was nothing to divide by. */
      struct series *series = &reading->side->series[i];
      series->frames++;
      const struct metric *metric = series->metric;
      series->null_frames +=
         metric->expression
            ? !totals_has_inputs(reading->frames.profile, metric, frame->values)
            : isnan(frame->values[i]) &&
                 (metric->is_additive || metric->equation);
      if (series->times)
         frame_times_add(series->times, frame->values[i]);
   }
}

/* Returns how many frames it has within the range. */
static uint64_t
read_run(struct side *side, const struct profile *profile, unsigned run)
{
   struct run_reading reading = {.side = side};
   totals_init(&reading.frames, profile);
   frames_read(profile, run, side->range, add_frame, &reading);

   for (unsigned i = 0; i < side->profile.metrics->len; i++) {
      const double mean = totals_mean(&reading.frames, i);
      if (!isnan(mean))
         g_array_append_val(side->series[i].runs, mean);
      if (side->series[i].times)
         frame_times_end_run(side->series[i].times);
   }
   const uint64_t frame_count = reading.frames.count;
   totals_clear(&reading.frames);
   return frame_count;
}

static void
end_series(struct series *series)
{
   g_array_sort(series->runs, compare_doubles);
   if (!series->times)
      return;
   series->undisturbed = frame_times_undisturbed(series->times);
   frame_times_free(series->times);
   series->times = NULL;
}

struct stretch_reading {
   uint64_t frames_read;
   uint64_t frame_count;
   struct totals stretches[STRETCHES];
};

static void
add_to_stretch(struct row *frame, void *data)
{
   struct stretch_reading *reading = data;
   const uint64_t stretch =
      reading->frames_read++ * STRETCHES / reading->frame_count;
   totals_add(&reading->stretches[MIN(stretch, STRETCHES - 1)], frame->values);
}

static void
read_stretches(struct side *side)
{
   struct stretch_reading reading = {.frame_count = side->frame_count};
   for (unsigned i = 0; i < STRETCHES; i++)
      totals_init(&reading.stretches[i], &side->profile);
   frames_read(&side->profile, 0, side->range, add_to_stretch, &reading);

   for (unsigned i = 0; i < STRETCHES; i++) {
      for (unsigned column = 0; column < side->profile.metrics->len; column++)
         side->series[column].stretches[i] =
            totals_mean(&reading.stretches[i], column);
      totals_clear(&reading.stretches[i]);
   }
}

static bool
add_runs(struct side *side, const struct profile *profile, const char *path)
{
   bool has_empty_run = false;
   for (unsigned run = 0; run < profile->run_count; run++) {
      const uint64_t frame_count = read_run(side, profile, run);
      if (side->run_count++ == 0)
         side->frame_count = frame_count;
      has_empty_run |= side->frame_count && !frame_count;
   }
   if (profile->source->is_damaged)
      return false;

   const char *untimed_status = opencl_totals_add(side, profile);
   json_array_extend(side->problems,
                     json_object_get(profile->facts, "problems"));
   note_troubles_of_profile(side->troubles, profile, path, untimed_status,
                            has_empty_run);
   return true;
}

/* A later file's runs count like repeats in the first. */
static bool
add_later_file(struct side *side, const char *path, const char *first_path)
{
   struct profile profile;
   profile_init(&profile);
   g_autofree char *both = g_strdup_printf("%s and %s", first_path, path);
   bool is_added = false;
   if (saved_open(&profile, path)) {
      if (have_same_columns(&side->profile, &profile)) {
         warn_of_unlike_profiles(&side->profile, &profile, both);
         is_added = add_runs(side, &profile, path);
      } else {
         cli_error("%s are on one side, but have different metrics", both);
      }
   }
   profile_clear(&profile);
   return is_added;
}

bool
side_read(struct side *side, const GPtrArray *paths, struct frame_range range)
{
   const char *path = paths->pdata[0];
   *side = (struct side){
      .name = paths->len == 1
                 ? g_strdup(path)
                 : g_strdup_printf("%s (and %u more)", path, paths->len - 1),
      .range = range,
      .problems = json_array(),
      .troubles = g_ptr_array_new_with_free_func(g_free),
      .flagged_frames = json_object(),
      .totals = g_ptr_array_new_with_free_func(opencl_total_free),
      .compared = g_ptr_array_new(),
      .by_symbol = g_hash_table_new(g_str_hash, g_str_equal),
   };
   profile_init(&side->profile);
   if (!saved_open(&side->profile, path))
      return false;

   const GPtrArray *metrics = side->profile.metrics;
   side->series = g_new0(struct series, metrics->len);
   for (unsigned i = 0; i < metrics->len; i++) {
      const struct metric *metric = metric_at(metrics, i);
      side->series[i].metric = metric;
      side->series[i].runs = g_array_new(false, false, sizeof(double));
      if (metric->origin == ORIGIN_MEASURED && metric->is_additive)
         side->series[i].times = frame_times_new();
   }

   bool is_read = add_runs(side, &side->profile, path);
   for (unsigned i = 1; is_read && i < paths->len; i++)
      is_read = add_later_file(side, paths->pdata[i], path);
   for (unsigned i = 0; i < metrics->len; i++)
      end_series(&side->series[i]);
   if (!is_read)
      return false;

   for (unsigned i = 0; side->frame_count && i < metrics->len; i++)
      g_ptr_array_add(side->compared, &side->series[i]);
   opencl_totals_end(side);
   g_ptr_array_extend(side->compared, side->totals, NULL, NULL);
   for (unsigned i = 0; i < side->compared->len; i++) {
      struct series *series = side->compared->pdata[i];
      g_hash_table_insert(side->by_symbol, series->metric->symbol, series);
   }

   if (!side->compared->len) {
      cli_error("%s holds no frames%s", path,
                frame_range_is_all(range) ? "" : " within --frames");
      return false;
   }
   if (side->frame_count)
      read_stretches(side);
   return true;
}

void
side_clear(struct side *side)
{
   if (!side->name)
      return;
   for (unsigned i = 0; side->series && i < side->profile.metrics->len; i++)
      g_array_unref(side->series[i].runs);
   g_free(side->series);
   g_free(side->name);
   json_decref(side->problems);
   g_ptr_array_unref(side->troubles);
   json_decref(side->flagged_frames);
   g_ptr_array_unref(side->totals);
   g_ptr_array_unref(side->compared);
   g_hash_table_unref(side->by_symbol);
   profile_clear(&side->profile);
}

const struct series *
side_series(const struct side *side, const char *symbol)
{
   static GArray no_runs;
   static const struct series absent = {.runs = &no_runs};
   const struct series *series = g_hash_table_lookup(side->by_symbol, symbol);
   return series ? series : &absent;
}

double
series_median(const struct series *series)
{
   return median_of((double *)series->runs->data, series->runs->len);
}

double
series_spread(const struct series *series)
{
   const GArray *runs = series->runs;
   if (runs->len < 2)
      return NAN;
   const double width = percentile(runs, 100) - percentile(runs, 0);
   return width ? width / fabs(series_median(series)) : 0;
}
