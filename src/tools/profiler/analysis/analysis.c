/* SPDX-License-Identifier: MIT */

#include "analysis.h"

#include <string.h>

#include "bottleneck.h"
#include "cause.h"
#include "experiments.h"
#include "host_time.h"
#include "verdict.h"

/* The state of one walk over a profile. The walk fills in each measurement's
 * cost and bottleneck, and the shader program, pass and so on that it counts
 * towards. It also finds the activity that each frame's time is blamed on. The
 * choice of that activity depends on the earlier frames, so frames outside
 * `range` are processed too, but are not passed to `visitor`. */
struct annotator {
   struct totals *totals;
   struct frame_range range;
   const struct visitor *visitor;
   struct cause_finder causes;

   /* The frame of the latest measured draw or pass, and how many of that
    * frame's measurements lack a GPU time. */
   int64_t untimed_frame;
   int64_t untimed_rows;
};

static bool
lacks_gpu_time(const struct row *row)
{
   return row->columns->known[KNOWN_GPU_TIME] != NONE &&
          isnan(row_value(row, KNOWN_GPU_TIME)) && !row_is_enclosed(row);
}

static void
annotate_row(struct row *row, void *data)
{
   struct annotator *annotator = data;
   row->cost = row->values[row->columns->cost];
   totals_identify(annotator->totals, row);
   if (!row_is_queued(row)) {
      if (row->bottleneck == NONE)
         row->bottleneck = bottleneck_of(annotator->totals, row);
      cause_finder_add_row(&annotator->causes, row);
      if (annotator->untimed_frame != row->frame)
         annotator->untimed_rows = 0;
      annotator->untimed_frame = row->frame;
      annotator->untimed_rows += lacks_gpu_time(row);
   }
   if (annotator->visitor->row && range_holds(annotator->range, row->frame))
      annotator->visitor->row(row, annotator->visitor->data);
}

static void
annotate_frame(struct frame *frame, void *data)
{
   struct annotator *annotator = data;
   frame->row.cost = frame->row.values[frame->row.columns->cost];
   frame->gpu_ns = row_value(&frame->row, KNOWN_GPU_TIME);
   frame->untimed_rows = annotator->untimed_frame == frame->row.frame
                            ? annotator->untimed_rows
                            : 0;
   if (frame->cause == NONE)
      cause_finder_end_frame(&annotator->causes, frame);
   if (annotator->visitor->frame &&
       range_holds(annotator->range, frame->row.frame))
      annotator->visitor->frame(frame, annotator->visitor->data);
}

static void
read_annotated(const struct analysis *analysis, struct frame_range range,
               const struct visitor *visitor)
{
   struct totals *totals = analysis->totals;
   struct annotator annotator = {totals, range, visitor};
   cause_finder_init(&annotator.causes, totals, &analysis->evidence);
   totals->profile->read(
      totals->profile, false,
      &(struct visitor){annotate_row, annotate_frame, &annotator});
   cause_finder_clear(&annotator.causes);
}

void
analysis_read(const struct analysis *analysis, const struct visitor *visitor)
{
   read_annotated(analysis, analysis->range, visitor);
}

struct idle_reading {
   struct queue_time time;
   struct frame_range range;
   idle_visitor *visit;
   void *data;
};

static void
time_row(struct row *row, void *time)
{
   if (row_is_queued(row))
      queue_time_add_command(time, row);
}

static void
time_frame(struct frame *frame, void *time)
{
   queue_time_add_frame(time, &frame->row);
}

static void
pass_idle_time_on(const struct idle_time *idle, void *data)
{
   const struct idle_reading *reading = data;
   if (range_holds(reading->range, idle->frame))
      reading->visit(idle, reading->data);
}

void
analysis_read_idle_times(const struct analysis *analysis, idle_visitor *visit,
                         void *data)
{
   if (!analysis->profile->queues->len)
      return;

   /* queue_time_finish() adds the busy time within the given range of frames to
    * each device's total. analysis_init() has already done that, so an empty
    * range is given here, to avoid adding the time twice. */
   struct idle_reading reading = {.range = analysis->range, visit, data};
   queue_time_init(&reading.time, analysis->profile,
                   (struct frame_range){UINT64_MAX, 0});
   reading.time.visit_idle = pass_idle_time_on;
   reading.time.idle_data = &reading;
   read_annotated(analysis, ALL_FRAMES,
                  &(struct visitor){time_row, time_frame, &reading.time});
   queue_time_finish(&reading.time, (double[SUM_COUNT]){0});
   queue_time_clear(&reading.time);
}

static void
pass_frame_on(struct frame *frame, void *data)
{
   const struct annotator *filter = data;
   if (range_holds(filter->range, frame->row.frame))
      filter->visitor->frame(frame, filter->visitor->data);
}

void
frames_read(const struct profile *profile, bool later, struct frame_range range,
            void (*visit)(struct frame *frame, void *data), void *data)
{
   struct annotator filter = {NULL, range,
                              &(struct visitor){NULL, visit, data}};
   profile->read(profile, later,
                 &(struct visitor){NULL, pass_frame_on, &filter});
}

static void
add_slow_frame(GPtrArray *slowest, const struct frame *frame)
{
   unsigned place = slowest->len;
   while (place &&
          frame->rank_ns > ((struct frame *)slowest->pdata[place - 1])->rank_ns)
      place--;
   if (place < SLOWEST_FRAMES)
      g_ptr_array_insert(slowest, (int)place, g_memdup2(frame, sizeof(*frame)));
   g_ptr_array_set_size(slowest, MIN(slowest->len, SLOWEST_FRAMES));
}

static void
add_frame(struct frame *frame, void *data)
{
   struct analysis *analysis = data;
   const struct row *row = &frame->row;
   queue_time_add_frame(&analysis->queue_time, row);
   if (!range_holds(analysis->range, row->frame))
      return;

   if (row->rounds_disagree && analysis->first_disagreeing_frame == NONE)
      analysis->first_disagreeing_frame = row->frame;
   period_add_frame(&analysis->period, frame);
   analysis->draw_count += row->draw_count;
   row_sum_add(&analysis->frames, row->values);
   for (unsigned column = 0; column < row->columns->metrics->len; column++)
      analysis->missing_frames[column] += isnan(row->values[column]);
   verdict_add_frame(analysis->sums, frame, row->frame > 0);
   if (row->frame == 0)
      verdict_add_frame(analysis->start_up_sums, frame, true);

   if (!isnan(frame->gpu_ns))
      g_array_append_val(analysis->gpu_times_ns, frame->gpu_ns);
   if (frame->frame_ns > 0)
      g_array_append_val(analysis->frame_times_ns, frame->frame_ns);
   if (!isnan(frame->rank_ns))
      add_slow_frame(analysis->slowest, frame);
}

static void
add_row(struct row *row, void *data)
{
   struct analysis *analysis = data;
   if (row_is_queued(row))
      queue_time_add_command(&analysis->queue_time, row);
   if (!range_holds(analysis->range, row->frame))
      return;

   if (row->rounds_disagree && analysis->first_disagreeing_frame == NONE)
      analysis->first_disagreeing_frame = row->frame;
   if (row_is_queued(row)) {
      flags_add(analysis->queues.flags, row->status);
      analysis->host_thread = row->thread;
   } else {
      analysis->row_count++;
   }
   analysis->missing_rows +=
      !row_is_queued(row) && isnan(row->cost) && !row_is_enclosed(row);
   flags_add(analysis->flags, row->status);
   totals_add(analysis->totals, row);
}

/* --explain repeats a draw with parts of its work removed, to find its
 * bottleneck. If the measurement `row` has such a result, this stores it. A
 * result also applies to earlier measurements of the same draw, so all are
 * collected before the analysis begins. */
static void
note_experiment(struct row *row, void *data)
{
   struct totals *totals = data;
   totals_identify(totals, row);
   if (row->experiment && row->ids[TOTAL_DRAW] != NONE)
      experiments_add(totals->profile, total_of(totals, row, TOTAL_DRAW), row);
}

static void
add_to_run(struct frame *frame, void *runs)
{
   row_sum_add((struct row_sum *)runs + frame->run, frame->row.values);
}

static void
find_run_means(struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   const unsigned column_count = profile->columns.metrics->len;
   double *means = g_new(double, profile->run_count *column_count);
   analysis->run_means = means;

   g_autofree struct row_sum *runs = g_new(struct row_sum, profile->run_count);
   for (unsigned run = 0; run < profile->run_count; run++)
      row_sum_init(&runs[run], &profile->columns);
   frames_read(profile, true, analysis->range, add_to_run, runs);

   for (unsigned run = 0; run < profile->run_count; run++) {
      for (unsigned column = 0; column < column_count; column++)
         *means++ = row_sum_mean(run ? &runs[run] : &analysis->frames, column);
      row_sum_clear(&runs[run]);
   }
}

static void
explain_flags(const struct profile *profile, const GPtrArray *flags)
{
   FOR_EACH(struct flag, flag, flags)
      flag->explanation =
         g_hash_table_lookup(profile->explanations, flag->status) ?: "";
}

static void
add_host_time(const struct idle_time *idle, void *host)
{
   if (idle->activity == IN_HOST)
      host_time_add(host, idle->start_ns, idle->start_ns + idle->time_ns);
}

static void
blame_host(struct analysis *analysis)
{
   struct verdict *verdict = &analysis->queues.verdict;
   struct host_time host;
   if (!host_time_init(&host, &analysis->evidence, analysis->host_thread))
      return;
   analysis_read_idle_times(analysis, add_host_time, &host);
   verdict->culprit = host_time_finish(&host, verdict->figures);
}

static void
judge_queues(struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   struct queue_totals *queues = &analysis->queues;
   double sums[SUM_COUNT] = {0};

   queues->build_ns = queue_time_finish(&analysis->queue_time, sums);
   explain_flags(profile, queues->flags);
   verdict_on_queues(profile, sums, queues);
   if (!analysis->period.frame_count)
      analysis->period =
         (struct period){fmax(analysis->queue_time.range_start_ns, 0),
                         fmin(analysis->queue_time.range_end_ns,
                              analysis->queue_time.last_end_ns)};
   if (index_of_largest(queues->time_ns, QUEUE_ACTIVITY_COUNT, NONE) == IN_HOST)
      blame_host(analysis);

   FOR_EACH(struct device, device, profile->devices)
      device->load.busy_share = device->load.busy_ns / queues->span_ns;
   FOR_EACH(struct queue, queue, profile->queues)
      queue->load.busy_share = queue->load.busy_ns / queues->span_ns;
}

void
analysis_init(struct analysis *analysis, const struct profile *profile,
              struct frame_range range)
{
   *analysis = (struct analysis){
      .profile = profile,
      .range = range,
      .totals = g_new(struct totals, 1),
      .flags = list_new(profile->pool, g_free),
      .first_disagreeing_frame = NONE,
      .period = NO_PERIOD,
      .host_thread = NONE,
      .missing_frames = g_new0(double, profile->columns.metrics->len),
      .frame_times_ns = g_array_new(false, false, sizeof(double)),
      .gpu_times_ns = g_array_new(false, false, sizeof(double)),
      .slowest = list_new(profile->pool, g_free),
      .queues.flags = list_new(profile->pool, g_free),
   };
   row_sum_init(&analysis->frames, &profile->columns);
   totals_init(analysis->totals, profile);
   evidence_init(&analysis->evidence, profile);
   queue_time_init(&analysis->queue_time, profile, range);
   FOR_EACH(struct device, device, profile->devices)
      device->load = (struct load){0};
   FOR_EACH(struct queue, queue, profile->queues)
      queue->load = (struct load){0};

   if (profile->options.explains)
      profile->read(profile, false,
                    &(struct visitor){note_experiment, NULL, analysis->totals});
   read_annotated(analysis, ALL_FRAMES,
                  &(struct visitor){add_row, add_frame, analysis});

   g_array_sort(analysis->frame_times_ns, compare_doubles);
   g_array_sort(analysis->gpu_times_ns, compare_doubles);
   totals_finish(analysis->totals);
   analysis->queues.kernels = analysis->totals->ranked[TOTAL_KERNEL];
   analysis->queues.transfers = analysis->totals->ranked[TOTAL_TRANSFER];
   explain_flags(profile, analysis->flags);
   find_run_means(analysis);

   if (!analysis->sums[SUM_FRAMES])
      memcpy(analysis->sums, analysis->start_up_sums, sizeof(analysis->sums));
   analysis->verdict = verdict_on_frames(profile, analysis->sums);
   if (profile->queues->len)
      judge_queues(analysis);
   analysis->functions =
      function_totals_in(profile, &analysis->evidence.map, analysis->period);
}

void
analysis_clear(struct analysis *analysis)
{
   g_array_unref(analysis->frame_times_ns);
   g_array_unref(analysis->gpu_times_ns);
   row_sum_clear(&analysis->frames);
   queue_time_clear(&analysis->queue_time);
   evidence_clear(&analysis->evidence);
   totals_clear(analysis->totals);
   g_free(analysis->totals);
   g_free(analysis->run_means);
   g_free(analysis->missing_frames);
}

struct run_spread
analysis_over_runs(const struct analysis *analysis, unsigned column)
{
   const struct profile *profile = analysis->profile;
   double means[MAX_RUNS];
   unsigned count = 0;
   for (int64_t run = 0; run < profile->run_count; run++) {
      means[count] =
         analysis->run_means[run * profile->columns.metrics->len + column];
      count += !isnan(means[count]);
   }
   if (!count)
      return (struct run_spread){NAN, NAN, NAN};
   const double median = median_of(means, count);
   return (struct run_spread){median, means[0], means[count - 1]};
}
