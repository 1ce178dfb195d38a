/* SPDX-License-Identifier: MIT */

/* This folder turns a profile into results: totals, the cause and culprit of
 * each frame, the bottleneck of each draw, and the verdict. The summary, the
 * output files and `diff` are all made from struct analysis, so they cannot
 * disagree, and the HTML report needs no rules of its own.
 *
 * A profile can be larger than memory. The analysis therefore never holds all
 * rows, but reads them in order through a visitor, as often as it needs to. It
 * reads no clock and no GPU, so tests/analysis can check it on made-up tables.
 */

#pragma once

#include "evidence.h"
#include "functions.h"
#include "profiler/model/row_sum.h"
#include "queue_time.h"
#include "statistics.h"
#include "totals.h"

#define SLOWEST_FRAMES 10

struct analysis {
   const struct profile *profile;
   struct frame_range range;
   struct totals *totals;
   GPtrArray *flags; /* struct flag, counted over all rows */

   /* The results for the work of contexts, which is divided into frames. */
   int64_t row_count;
   int64_t draw_count; /* also those that got no row */

   /* The first frame in which the replay passes differ, or NONE. */
   int64_t first_disagreeing_frame;

   /* rows without the metric that ranks them */
   int64_t missing_rows;

   double *missing_frames; /* by column: frames without a value */
   struct row_sum frames;
   GArray *frame_times_ns; /* double, sorted: from swap to swap */
   GArray *gpu_times_ns;   /* double, sorted: of each frame */
   GPtrArray *slowest;     /* struct frame, without values */
   double sums[SUM_COUNT];
   double start_up_sums[SUM_COUNT]; /* of frame 0 alone */
   struct verdict verdict;

   /* The mean value per frame, indexed by run of --repeat and then by column.
    */
   double *run_means;

   /* The results from the stack samples. */
   struct evidence evidence;

   /* The time that the range's frames cover, or without frames the commands. */
   struct period period;

   GPtrArray *functions; /* struct function_total, costliest first */

   /* The results for command queues, which run kernels and transfers. */
   struct queue_time queue_time;
   struct queue_totals queues;
   int64_t host_thread; /* the id of the thread that made the latest command */
};

/* Also stores in the profile how busy each device and queue was. */
void analysis_init(struct analysis *analysis, const struct profile *profile,
                   struct frame_range range);
void analysis_clear(struct analysis *analysis);

/* Like profile::read, but visits only the rows and frames in the range, and
 * fills in their costs, causes and bottlenecks first.
 */
void analysis_read(const struct analysis *analysis,
                   const struct visitor *visitor);

/* Visits the intervals within the range in which a device ran nothing, in the
 * order of time for each device.
 */
void analysis_read_idle_times(const struct analysis *analysis,
                              idle_visitor *visit, void *data);

/* Visits the frames in the range as they are stored, without analysing them.
 * These are the frames of the first run, or with `later` those of the further
 * runs of --repeat.
 */
void frames_read(const struct profile *profile, bool later,
                 struct frame_range range,
                 void (*visit)(struct frame *frame, void *data), void *data);

static inline int64_t
analysis_all_rows(const struct analysis *analysis)
{
   return analysis->row_count + analysis->queues.commands;
}

/* Without any work there is nothing to judge, so no verdict is written. */
static inline bool
analysis_has_work(const struct analysis *analysis)
{
   return analysis_all_rows(analysis) || analysis->draw_count;
}

static inline bool
analysis_has_only_queues(const struct analysis *analysis)
{
   return analysis->profile->queues->len && !analysis->frames.count &&
          !analysis->row_count;
}

static inline const struct metric *
cost_metric(const struct profile *profile)
{
   return metric_at(profile->columns.metrics, profile->columns.cost);
}

/* How a column's mean per frame varies over the runs of --repeat. */
struct run_spread {
   double median;
   double least;
   double most;
};

struct run_spread analysis_over_runs(const struct analysis *analysis,
                                     unsigned column);
