/* SPDX-License-Identifier: MIT */

#include "side.h"

#include <string.h>

#include "common/cli.h"
#include "profiler/read/saved.h"

/* Short commands are noisy, and their sum is judged anyway. */
#define MINOR_SHARE 0.01

/* Not the least, which one freak frame would decide. */
#define FAST_PERCENTILE      10
#define FRAMES_FOR_A_STRETCH 2

struct reading {
   struct side *side;
   unsigned column_count;

   /* The run that is being read: each frame's values, one after another. */
   int64_t run;
   GArray *values;
   bool has_empty_run;

   GPtrArray *times; /* for each column and stretch, the doubles of all runs */
};

static void
free_series(void *series)
{
   g_array_unref(((struct series *)series)->runs);
   g_free(series);
}

static struct series *
add_series(struct side *side, const struct metric *metric)
{
   struct series *series = list_add(
      side->series,
      (struct series){metric, g_array_new(false, false, sizeof(double))});
   g_hash_table_insert(side->by_symbol, (char *)metric->symbol, series);
   return series;
}

static const double *
frame_values(const struct reading *reading, const struct columns *columns,
             size_t frame)
{
   return &g_array_index(reading->values, double, frame *value_count(columns));
}

/* Sets each column's mean over those of the run's frames. */
static void
find_means(const struct reading *reading, const struct columns *columns,
           size_t first, size_t end, double *means)
{
   struct row_sum sum;
   row_sum_init(&sum, columns);
   for (size_t frame = first; frame < end; frame++)
      row_sum_add(&sum, frame_values(reading, columns, frame));
   for (unsigned column = 0; column < reading->column_count; column++)
      means[column] = row_sum_mean(&sum, column);
   row_sum_clear(&sum);
}

static void
add_column_of_run(const struct reading *reading, const struct columns *columns,
                  size_t frame_count, unsigned column)
{
   struct series *series = reading->side->series->pdata[column];
   const struct metric *metric = metric_at(columns->metrics, column);
   g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));

   series->frames += frame_count;
   for (size_t frame = 0; frame < frame_count; frame++) {
      /* A ratio has no value where there was nothing to divide by. */
      const double *values = frame_values(reading, columns, frame);
      series->null_frames += metric->expression
                                ? !values_have_inputs(columns, metric, values)
                                : isnan(values[column]) &&
                                     (metric->is_additive || metric->equation);
      if (series->metric->origin == ORIGIN_MEASURED && metric->is_additive &&
          !isnan(values[column]))
         g_array_append_val(times, values[column]);
   }
   for (size_t i = 0; i < times->len; i++)
      g_array_append_val(reading->times->pdata[(size_t)column * STRETCHES +
                                               i * STRETCHES / times->len],
                         g_array_index(times, double, i));
}

static void
end_run(struct reading *reading, const struct columns *columns)
{
   struct side *side = reading->side;
   const size_t count = reading->values->len / value_count(columns);
   double *means = g_new(double, reading->column_count);

   find_means(reading, columns, 0, count, means);
   for (unsigned column = 0; column < reading->column_count; column++) {
      add_column_of_run(reading, columns, count, column);
      if (!isnan(means[column]))
         g_array_append_val(
            ((struct series *)side->series->pdata[column])->runs,
            means[column]);
   }

   for (size_t i = 0; !side->run_count && i < STRETCHES; i++) {
      side->frame_count = count;
      find_means(reading, columns, (i * count + STRETCHES - 1) / STRETCHES,
                 ((i + 1) * count + STRETCHES - 1) / STRETCHES, means);
      for (unsigned column = 0; column < reading->column_count; column++)
         ((struct series *)side->series->pdata[column])->stretches[i] =
            means[column];
   }
   g_free(means);
   reading->has_empty_run |= side->frame_count && !count;
   reading->run++;
   side->run_count++;
   g_array_set_size(reading->values, 0);
}

static void
add_frame(struct frame *frame, void *data)
{
   struct reading *reading = data;
   while (reading->run < frame->run)
      end_run(reading, frame->row.columns);
   g_array_append_vals(reading->values, frame->row.values,
                       value_count(frame->row.columns));
   if (!reading->side->run_count)
      g_array_append_val(reading->side->frame_numbers, frame->row.frame);
   flags_add(reading->side->flagged_frames, frame->row.status);
}

/* Other work on the machine only ever makes frames longer, so the fast ones
 * vary far less than the mean. This is the mean of each stretch's fast frames,
 * or 0 if there are too few to tell.
 */
static double
undisturbed_value(GArray *const *stretches)
{
   double sum = 0;
   for (unsigned i = 0; i < STRETCHES; i++) {
      if (stretches[i]->len < FRAMES_FOR_A_STRETCH)
         return 0;
      g_array_sort(stretches[i], compare_doubles);
      sum += percentile(stretches[i], FAST_PERCENTILE);
   }
   return sum / STRETCHES;
}

/* That of a kernel by its name, or without one of all kernels or transfers. */
static struct series *
total_series(struct side *side, bool of_kernels, const char *name)
{
   const char *symbol =
      name ? text_printf("kernel:%s", name)
           : text_printf("%s_%s", side->profile.queue_columns.api->member,
                         of_kernels ? "kernels" : "transfers");
   struct series *series = g_hash_table_lookup(side->by_symbol, symbol);
   if (series)
      return series;

   const struct metric metric = {symbol, name ? name : symbol, "ns",
                                 .is_additive = true,
                                 .origin = ORIGIN_MEASURED};
   series = add_series(side, list_add(side->profile.operands, metric));
   series->is_total = true;
   return series;
}

static void
add_to_total(struct series *series, const struct total *total,
             bool is_first_run)
{
   if (!series->runs->len)
      g_array_append_val(series->runs, (double){0});
   g_array_index(series->runs, double, series->runs->len - 1) +=
      fmax(total->total, 0);
   series->command_count += is_first_run ? total->count : 0;
}

/* Returns the status of some command that has no times, or NULL. */
static const char *
add_queue_run(struct side *side, const struct queue_totals *run, bool is_first)
{
   struct series *kernels = total_series(side, true, NULL);
   struct series *transfers = total_series(side, false, NULL);
   FOR_EACH(struct series, series, side->series) {
      if (series->is_total)
         g_array_append_val(series->runs, (double){0});
   }

   FOR_EACH(const struct total, kernel, run->kernels) {
      add_to_total(total_series(side, true, kernel->name), kernel, is_first);
      add_to_total(kernels, kernel, is_first);
   }
   FOR_EACH(const struct total, transfer, run->transfers)
      add_to_total(transfers, transfer, is_first);
   return run->flags->len ? ((struct flag *)run->flags->pdata[0])->status
                          : NULL;
}

/* A stretch is a tenth of the commands, so two runs do the same work in it. */
static void
add_to_stretches(struct row *row, void *data)
{
   struct side *side = data;
   if (!row_is_queued(row) || !range_holds(side->range, row->frame))
      return;

   const bool is_kernel = row->kind == WORK_KERNEL;
   for (int i = 0; i <= is_kernel; i++) {
      struct series *series =
         total_series(side, is_kernel, i ? row->label : NULL);
      if (series->commands_seen < series->command_count)
         series->stretches[series->commands_seen++ * STRETCHES /
                           series->command_count] +=
            fmax(row_value(row, KNOWN_GPU_TIME), 0);
   }
}

/* Returns as add_queue_run(). */
static const char *
add_queue_runs(struct side *side, const struct profile *profile,
               const struct queue_totals *first_run)
{
   const bool is_first = profile == &side->profile;
   const struct series *last =
      list_at(side->series, (int64_t)side->series->len - 1);
   if (profile->reader->is_damaged ||
       !(is_first ? first_run->kernels->len + first_run->transfers->len > 0
                  : last->is_total))
      return NULL;

   const char *untimed = add_queue_run(side, first_run, is_first);
   for (unsigned i = 0;
        range_is_all(side->range) && i < profile->later_totals->len; i++)
      untimed =
         add_queue_run(side, profile->later_totals->pdata[i], false) ?: untimed;
   if (is_first)
      profile->read(profile, false,
                    &(struct visitor){add_to_stretches, NULL, side});
   return untimed;
}

/* Analyses the rows only if the file's own totals will not do. With --every
 * they never do, as they do not say which frames have rows. Returns as
 * add_queue_run().
 */
static const char *
add_totals(struct side *side, const struct profile *profile)
{
   const bool is_first = profile == &side->profile;
   const bool has_queues = profile->queues->len;
   const bool has_totals =
      range_is_all(side->range) && profile->every <= 1 &&
      (profile->saved_totals[TOTAL_PASS]->len ||
       profile->options.level == SPOOL_FRAME || !side->frame_count);
   if (is_first)
      memcpy(side->totals, profile->saved_totals, sizeof(side->totals));
   if (has_totals || !(has_queues || is_first))
      return has_queues
                ? add_queue_runs(side, profile, profile->saved_queue_totals)
                : NULL;

   struct analysis analysis;
   analysis_init(&analysis, profile, side->range);
   if (is_first)
      memcpy(side->totals, analysis.totals->items, sizeof(side->totals));
   const char *untimed =
      has_queues ? add_queue_runs(side, profile, &analysis.queues) : NULL;
   analysis_clear(&analysis);
   return untimed;
}

static bool
add_file(struct reading *reading, const struct profile *profile,
         const char *path)
{
   struct side *side = reading->side;
   reading->run = 0;
   reading->has_empty_run = false;
   frames_read(profile, false, side->range, add_frame, reading);
   frames_read(profile, true, side->range, add_frame, reading);
   while (reading->run < profile->run_count)
      end_run(reading, &profile->columns);
   const char *untimed = add_totals(side, profile);

   g_ptr_array_extend(side->problems, profile->problems, NULL, NULL);
   FOR_EACH(const char, problem, profile->problems)
      list_add_text(side->troubles, "%s is incomplete: %s", path, problem);
   const char *trouble =
      profile->problems->len ? NULL
      : profile->exit_status > 0 || profile->signal > 0
         ? "is incomplete: the program failed"
      : profile->lost_rows > 0 || profile->unread_rows
         ? "is incomplete: rows were lost"
      : untimed
         ? text_printf("is incomplete: it has %s commands with the status '%s'",
                       profile->queue_columns.api->name, untimed)
      : reading->has_empty_run ? "has a run without frames"
                               : NULL;
   if (trouble)
      list_add_text(side->troubles, "%s %s", path, trouble);
   return !profile->reader->is_damaged;
}

void
warn_of_unlike_profiles(const struct profile *a, const struct profile *b,
                        const char *subject)
{
   /* Equal texts are one text. */
   bool is_same_command = a->command->len == b->command->len;
   for (unsigned i = 0; is_same_command && i < a->command->len; i++)
      is_same_command = a->command->pdata[i] == b->command->pdata[i];

   if (!is_same_command)
      cli_warning("%s differ in 'command'", subject);
   if (!g_str_equal(a->first.device, b->first.device))
      cli_warning("%s differ in 'device'", subject);
   if (a->is_simulated != b->is_simulated)
      cli_warning("%s differ in 'simulated'", subject);
   if (a->options.level != b->options.level)
      cli_warning("%s differ in 'per'", subject);
}

static bool
have_same_columns(const struct profile *a, const struct profile *b)
{
   const GPtrArray *first = a->columns.metrics, *second = b->columns.metrics;
   bool are_same =
      first->len == second->len && a->queue_columns.api == b->queue_columns.api;
   for (unsigned i = 0; are_same && i < first->len; i++)
      are_same = g_str_equal(metric_at(first, i)->symbol,
                             metric_at(second, i)->symbol) &&
                 metrics_agree(metric_at(first, i), metric_at(second, i));
   return are_same;
}

/* A later file's runs count like repeats in the first. */
static bool
add_later_file(struct reading *reading, const char *path,
               const char *first_path)
{
   const char *both = text_printf("%s and %s", first_path, path);
   struct profile profile;
   profile_init(&profile);
   bool is_added = saved_open(&profile, path);
   if (is_added && !have_same_columns(&reading->side->profile, &profile)) {
      cli_error("%s are on one side, but have different metrics", both);
      is_added = false;
   } else if (is_added) {
      warn_of_unlike_profiles(&reading->side->profile, &profile, both);
      is_added = add_file(reading, &profile, path);
   }
   profile_clear(&profile);
   return is_added;
}

static void
end_series(const struct reading *reading)
{
   struct side *side = reading->side;
   double all_ns = 0;
   for (unsigned i = 0; i < side->series->len; i++) {
      struct series *series = side->series->pdata[i];
      g_array_sort(series->runs, compare_doubles);
      if (!series->is_total)
         series->undisturbed = undisturbed_value(
            (GArray **)reading->times->pdata + (size_t)i * STRETCHES);
      else if (i < reading->column_count + 2) /* all kernels, all transfers */
         all_ns += series_median(series);
      if (!series->is_total && !side->frame_count)
         g_hash_table_remove(side->by_symbol, series->metric->symbol);
   }
   FOR_EACH(struct series, series, side->series)
      series->is_minor =
         series->is_total && series_median(series) < MINOR_SHARE * all_ns;
   if (!side->frame_count)
      g_ptr_array_remove_range(side->series, 0, reading->column_count);
}

bool
side_read(struct side *side, const GPtrArray *paths, struct frame_range range)
{
   const char *path = paths->pdata[0];
   *side = (struct side){
      .name = paths->len == 1
                 ? path
                 : text_printf("%s (and %u more)", path, paths->len - 1),
      .range = range,
      .frame_numbers = g_array_new(false, false, sizeof(int64_t)),
      .by_symbol = g_hash_table_new(g_str_hash, g_str_equal),
   };
   profile_init(&side->profile);
   GPtrArray *pool = side->profile.pool;
   side->problems = list_new(pool, NULL);
   side->troubles = list_new(pool, NULL);
   side->flagged_frames = list_new(pool, g_free);
   side->series = list_new(pool, free_series);
   if (!saved_open(&side->profile, path))
      return false;

   g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
   struct reading reading = {
      side, side->profile.columns.metrics->len, .values = values,
      .times = list_new(pool, (GDestroyNotify)g_array_unref)};
   FOR_EACH(const struct metric, metric, side->profile.columns.metrics) {
      add_series(side, metric);
      for (unsigned i = 0; i < STRETCHES; i++)
         g_ptr_array_add(reading.times,
                         g_array_new(false, false, sizeof(double)));
   }

   bool is_read = add_file(&reading, &side->profile, path);
   for (unsigned i = 1; is_read && i < paths->len; i++)
      is_read = add_later_file(&reading, paths->pdata[i], path);
   end_series(&reading);
   if (is_read && !side->series->len)
      cli_error("%s holds no frames%s", path,
                range_is_all(range) ? "" : " within --frames");
   return is_read && side->series->len;
}

void
side_clear(struct side *side)
{
   if (!side->name)
      return;
   g_array_unref(side->frame_numbers);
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
