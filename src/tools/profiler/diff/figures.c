/* SPDX-License-Identifier: MIT */

#include "figures.h"

#include <string.h>

#include "parts.h"
#include "profiler/analysis/hitch.h"

/* A comparison always lets the 99th percentile of the frame times grow by
 * P99_TOLERANCE_NS, an eighth of a frame at 60 Hz, and the slowest frame by
 * SLOWEST_FRAME_TOLERANCE_NS, two such frames, even if that exceeds the limit
 * in percent. The slowest frames of a run are the ones most disturbed by other
 * processes, and a few percent of a short frame are too little for a player to
 * notice. The exception is a value that the user names with -c, to which only
 * the limit in percent applies. */
#define P99_TOLERANCE_NS           2e6
#define SLOWEST_FRAME_TOLERANCE_NS 33e6

/* The mean number of hitches (unusually slow frames) per run may always grow by
 * this much. If there were none before the change, a limit in percent would not
 * allow even one stray hitch in many runs. A hitch that the program itself
 * causes comes in most of its runs, and so exceeds this tolerance. */
#define HITCH_TOLERANCE 0.5

/* A compute kernel with less than this share of the device's time is too short
 * to time well. By default it cannot fail a comparison by itself, and counts
 * only in the sum of all kernels. */
#define MINOR_SHARE 0.01

struct window {
   uint64_t frame_count;
   double recent_ns[RECENT_FRAMES];
};

/* What is added up while one run's frames are read, in order to compute the
 * values that are compared, such as the mean frame time. */
struct tally {
   struct run *run;
   struct row_sum all_frames;
   struct row_sum after_start_up;
   int64_t *missing_frames; /* for each metric, how many frames lack a value */

   GHashTable *windows;
   int64_t hitch_count;
   double start_up_ns;
   /* The part of run->duration_ns that was spent in the profiler's own code. */
   double profiler_ns;
   struct period period;
   /* How many frames lack a time, not counting those at the run's start or
    * end. */
   int64_t untimed_frames;
   int64_t untimed_since_last_timed;
};

void
run_free(void *data)
{
   struct run *run = data;
   g_hash_table_unref(run->by_symbol);
   g_array_unref(run->frame_times_ns);
   g_free(run);
}

static struct figure *
add_figure(struct run *run, struct figure figure)
{
   struct figure *kept = list_add(run->figures, figure);
   g_hash_table_insert(run->by_symbol, (char *)kept->metric.symbol, kept);
   return kept;
}

/* Counts the frame if it is a hitch: its time from swap to swap, which is what
 * a player sees, is much longer than in its window's recent frames.
 * frame->is_hitch is not used, because it is set only in a profile's first run,
 * and comes from times that leave out the profiler's overhead. */
static void
count_hitch(struct tally *tally, const struct frame *frame)
{
   void *key = GINT_TO_POINTER(frame->window);
   struct window *window = g_hash_table_lookup(tally->windows, key);
   if (!window) {
      window = g_new0(struct window, 1);
      g_hash_table_insert(tally->windows, key, window);
   }

   double recent_ns[RECENT_FRAMES];
   memcpy(recent_ns, window->recent_ns, sizeof(recent_ns));
   const double usual_ns =
      median_of(recent_ns, MIN(window->frame_count, RECENT_FRAMES));
   tally->hitch_count +=
      is_hitch_after(window->frame_count, usual_ns, frame->frame_ns);
   window->recent_ns[window->frame_count++ % RECENT_FRAMES] = frame->frame_ns;
}

/* Adds the frame's time to the run. The time of frame 0 is stored separately,
 * because it includes the program's start-up. A frame without a time counts as
 * a missing measurement only if it lies between frames that have one. At the
 * end of a run it is normal: the last frame has no time if the program ended
 * before its buffer swap. */
static void
add_frame_time(struct tally *tally, const struct frame *frame)
{
   struct run *run = tally->run;
   if (!(frame->frame_ns > 0)) {
      tally->untimed_since_last_timed += run->frame_times_ns->len > 0;
      return;
   }
   tally->untimed_frames += tally->untimed_since_last_timed;
   tally->untimed_since_last_timed = 0;
   count_hitch(tally, frame);

   if (frame->row.frame == 0) {
      tally->start_up_ns = frame->frame_ns;
   } else {
      g_array_append_val(run->frame_times_ns, frame->frame_ns);
      run->duration_ns += frame->frame_ns;
      tally->profiler_ns += fmax(frame->time_ns[SPOOL_IN_PROFILER], 0);
   }
}

/* Whether the measurement of the metric at index `column` is missing from
 * `row`. A ratio whose divisor is 0 has no value, but does not count as
 * missing. */
static bool
lacks_value(const struct row *row, unsigned column)
{
   const struct metric *metric = metric_at(row->columns->metrics, column);
   return metric->expression
             ? !values_have_inputs(row->columns, metric, row->values)
             : isnan(row->values[column]) &&
                  (metric->is_additive || metric->equation);
}

static void
add_frame(struct frame *frame, void *tallies)
{
   struct tally *tally = (struct tally *)tallies + frame->run;
   const struct row *row = &frame->row;
   tally->run->frame_count++;
   flags_add(tally->run->flagged_frames, row->status);
   add_frame_time(tally, frame);
   period_add_frame(&tally->period, frame);

   row_sum_add(&tally->all_frames, row->values);
   if (row->frame > 0)
      row_sum_add(&tally->after_start_up, row->values);
   for (unsigned column = 0; column < row->columns->metrics->len; column++)
      tally->missing_frames[column] += lacks_value(row, column);
}

static void
add_frame_time_figures(const struct tally *tally, const struct columns *columns,
                       double overhead_share)
{
   struct run *run = tally->run;
   g_autoptr(GArray) sorted = g_array_copy(run->frame_times_ns);
   if (!sorted->len && tally->start_up_ns > 0)
      g_array_append_val(sorted, tally->start_up_ns);
   if (!sorted->len)
      return;
   g_array_sort(sorted, compare_doubles);

   const double count = sorted->len;
   const struct figure figures[] = {
      {{FIGURE_FRAME_TIME, .unit = "ns"},
       .noise = NOISE_CLOCK,
       .value = sum_of((double *)sorted->data, sorted->len) / count,
       .to_lost_ns = count},
      {{FIGURE_P99, .unit = "ns"},
       .noise = NOISE_CLOCK,
       .tolerance = P99_TOLERANCE_NS,
       .value = percentile(sorted, 99),
       .to_lost_ns = floor(count / 100) + 1},
      {{FIGURE_SLOWEST_FRAME, .unit = "ns"},
       .noise = NOISE_CLOCK,
       .tolerance = SLOWEST_FRAME_TOLERANCE_NS,
       .value = percentile(sorted, 100),
       .to_lost_ns = 1},
      {{FIGURE_HITCHES, .unit = "frames"},
       .noise = NOISE_EVENTS,
       .tolerance = HITCH_TOLERANCE,
       .value = (double)tally->hitch_count},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(figures); i++) {
      /* If the user has defined a counter with the same name, that counter is
       * compared instead. */
      const int column =
         metrics_find(columns->metrics, figures[i].metric.symbol);
      if (column != NONE && metric_at(columns->metrics, column)->expression)
         continue;

      struct figure *figure = add_figure(run, figures[i]);
      figure->metric.name = figure->metric.symbol;
      figure->metric.origin = ORIGIN_MEASURED;
      figure->is_cost = true;
      figure->overhead_share =
         figure->noise == NOISE_CLOCK ? overhead_share : 0;
      figure->missing_frames = tally->untimed_frames;
   }
}

static bool
is_time_symbol(const char *symbol)
{
   return g_str_has_suffix(symbol, "_time") || g_str_has_suffix(symbol, "Time");
}

/* Whether the user-defined counter at index `column` is a rate, such as frames
 * per second, for which a higher value is better. That is so if its equation
 * gives less when all times in it are doubled. */
static bool
falls_when_times_grow(const struct row_sum *sum, unsigned column)
{
   const struct columns *columns = sum->columns;
   const struct equation *equation =
      metric_at(columns->metrics, column)->equation;
   const double *reads = sum->reads + sum->first_read[column];
   double *slower = g_new(double, equation->inputs->len + 1);
   for (unsigned i = 0; i < equation->inputs->len; i++) {
      const struct metric *input = metric_at(
         columns->inputs, g_array_index(equation->inputs, unsigned, i));
      slower[i] = reads[i] * (is_time_symbol(input->symbol) ? 2 : 1);
   }
   const double frames = sum->weights[column];
   const bool falls = equation_evaluate(equation, slower, frames) <
                      equation_evaluate(equation, reads, frames);
   g_free(slower);
   return falls;
}

/* Whether the metric measures the program's work, so that by default its growth
 * can fail a comparison. That is true of the metrics that can be added up, with
 * three exceptions. cpu_time and WallTime are already covered by the frame
 * time, and SpanCount only says in how many pieces a measurement was taken. */
static bool
is_cost(const struct metric *metric)
{
   static const char *const others[] = {"cpu_time", "WallTime", "SpanCount",
                                        NULL};
   return metric->is_additive && !g_strv_contains(others, metric->symbol);
}

/* Adds to the run the mean per frame of the metric at index `column`. For a
 * time, frame 0 counts only if it is the only frame, because it holds the
 * start-up, which depends on caches more than on the program. */
static void
add_column_figure(const struct tally *tally, unsigned column)
{
   const struct metric *metric =
      metric_at(tally->all_frames.columns->metrics, column);
   if (run_figure(tally->run, metric->symbol))
      return;

   const bool is_timed =
      metric->origin == ORIGIN_MEASURED ||
      (metric->origin == ORIGIN_UNVERIFIED && metric_is_time(metric));
   const struct row_sum *sum = is_timed && tally->after_start_up.count
                                  ? &tally->after_start_up
                                  : &tally->all_frames;
   const double value = row_sum_mean(sum, column);
   const double unit_ns = !metric_is_time(metric)           ? NAN
                          : g_str_equal(metric->unit, "us") ? 1e3
                                                            : 1;
   add_figure(
      tally->run,
      (struct figure){
         .metric = {text_keep(metric->symbol), text_keep(metric->name),
                    text_keep(metric->unit), .origin = metric->origin,
                    .expression = metric->expression},
         .kind = FIGURE_OF_COLUMN,
         .noise = is_timed ? NOISE_CLOCK : NOISE_NONE,
         /* By default, a metric that this driver cannot measure does not count
          * towards the comparison's result. Otherwise its lack of values would
          * keep every comparison from passing. */
         .is_cost =
            is_cost(metric) &&
            (!isnan(value) || metric->providers & ~(1u << SPOOL_PROVIDER_NONE)),
         .is_rate = metric->expression && falls_when_times_grow(sum, column),
         .value = value,
         .to_lost_ns = unit_ns * (double)sum->count,
         .missing_frames = tally->missing_frames[column],
      });
}

/* `total` sums the launches of a compute kernel, or some transfers. This adds
 * their time and number to the run's compared value named `symbol`, which is
 * created if necessary. If `total` is NULL, it only makes sure that the value
 * exists. */
static void
add_to_queue_figure(struct run *run, const char *symbol, const char *name,
                    const struct total *total)
{
   struct figure *figure = g_hash_table_lookup(run->by_symbol, symbol);
   if (!figure)
      figure =
         add_figure(run, (struct figure){
                            {symbol, name, "ns", .origin = ORIGIN_MEASURED},
                            FIGURE_OF_QUEUES,
                            NOISE_CLOCK,
                            .to_lost_ns = 1,
                         });
   if (total) {
      figure->value += fmax(total->total, 0);
      figure->command_count += total->count;
   }
}

static void
add_queue_figures(struct run *run, const struct queue_totals *totals,
                  const struct api *api)
{
   const char *kernels = text_printf("%s_kernels", api->member);
   const char *transfers = text_printf("%s_transfers", api->member);
   add_to_queue_figure(run, kernels, kernels, NULL);
   add_to_queue_figure(run, transfers, transfers, NULL);

   FOR_EACH(const struct total, kernel, totals->kernels) {
      add_to_queue_figure(
         run,
         text_printf(KERNEL_PREFIX "%s", kernel_name(kernel, totals->kernels)),
         kernel->name, kernel);
      add_to_queue_figure(run, kernels, kernels, kernel);
   }
   FOR_EACH(const struct total, transfer, totals->transfers)
      add_to_queue_figure(run, transfers, transfers, transfer);

   const double all_ns =
      run_figure(run, kernels)->value + run_figure(run, transfers)->value;
   FOR_EACH(struct figure, figure, run->figures) {
      if (figure->kind == FIGURE_OF_QUEUES)
         figure->is_cost = figure->value > MINOR_SHARE * all_ns;
   }
   if (totals->flags->len)
      run->untimed_status = ((struct flag *)totals->flags->pdata[0])->status;
}

/* If the run has no frame times, adds the time from its first work to its last.
 * Nothing else would show a slowdown on the CPU. */
static void
add_elapsed_time(const struct tally *tally, const struct queue_totals *queues)
{
   const double elapsed_ns = fmax(tally->period.to_ns - tally->period.from_ns,
                                  queues ? queues->span_ns : 0);
   if (elapsed_ns > 0 && !run_figure(tally->run, FIGURE_FRAME_TIME) &&
       !run_figure(tally->run, FIGURE_ELAPSED_TIME))
      add_figure(tally->run, (struct figure){
                                {FIGURE_ELAPSED_TIME, FIGURE_ELAPSED_TIME, "ns",
                                 .origin = ORIGIN_MEASURED},
                                .noise = NOISE_CLOCK,
                                .is_cost = true,
                                .value = elapsed_ns,
                                .to_lost_ns = 1,
                             });
}

/* Returns the share of the first run's time, from 0 to 1, that the profiler
 * itself added. The further runs of --repeat do not keep the measurements
 * needed to compute it. */
static double
find_overhead_share(const struct analysis *analysis, const struct tally *first)
{
   const double overhead_ns =
      first->profiler_ns + analysis->sums[SUM_MEASURING];
   const double duration_ns = first->run->duration_ns;
   return duration_ns > 0 ? fmin(overhead_ns / duration_ns, 1) : 0;
}

static struct tally
begin_tally(const struct profile *profile, const char *source, GPtrArray *pool)
{
   struct tally tally = {
      .run = g_new(struct run, 1),
      .missing_frames = g_new0(int64_t, profile->columns.metrics->len),
      .period = NO_PERIOD,
      .windows = g_hash_table_new_full(NULL, NULL, NULL, g_free),
   };
   *tally.run = (struct run){
      .source = source,
      .figures = list_new(pool, g_free),
      .by_symbol = g_hash_table_new(g_str_hash, g_str_equal),
      .frame_times_ns = g_array_new(false, false, sizeof(double)),
      .is_timed_capture = profile->is_timed_capture,
      .flagged_frames = list_new(pool, g_free),
      .compiled = list_new(pool, g_free),
   };
   row_sum_init(&tally.all_frames, &profile->columns);
   row_sum_init(&tally.after_start_up, &profile->columns);
   return tally;
}

static void
end_tally(struct tally *tally, const struct columns *columns,
          double overhead_share)
{
   add_frame_time_figures(tally, columns, overhead_share);
   for (unsigned i = 0; tally->run->frame_count && i < columns->metrics->len;
        i++)
      add_column_figure(tally, i);

   row_sum_clear(&tally->all_frames);
   row_sum_clear(&tally->after_start_up);
   g_free(tally->missing_frames);
   g_hash_table_unref(tally->windows);
}

void
runs_add(GPtrArray *runs, const struct analysis *analysis, const char *source,
         GPtrArray *pool)
{
   const struct profile *profile = analysis->profile;
   struct tally *tallies = g_new(struct tally, profile->run_count);
   for (int64_t i = 0; i < profile->run_count; i++)
      tallies[i] = begin_tally(profile, source, pool);
   frames_read(profile, false, analysis->range, add_frame, tallies);
   frames_read(profile, true, analysis->range, add_frame, tallies);
   const double overhead_share = find_overhead_share(analysis, &tallies[0]);

   for (int64_t i = 0; i < profile->run_count; i++) {
      struct run *run = tallies[i].run;
      end_tally(&tallies[i], &profile->columns, overhead_share);

      /* With --repeat, the runs after the first keep only totals of their
       * queues' commands. Those cannot be narrowed to the range of --frames, so
       * such a run is dropped if a range is given. */
      const struct queue_totals *queues =
         i ? list_at(profile->later_totals, i - 1) : &analysis->queues;
      if (i && profile->queues->len && !range_is_all(analysis->range)) {
         run_free(run);
         continue;
      }
      if (profile->queues->len && queues &&
          queues->kernels->len + queues->transfers->len)
         add_queue_figures(run, queues, profile->queue_columns.api);
      add_elapsed_time(&tallies[i], queues);
      g_ptr_array_add(runs, run);
   }
   g_free(tallies);
}
