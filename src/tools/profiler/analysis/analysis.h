/* SPDX-License-Identifier: MIT */

/* What a range of a profile's frames tells: totals, causes, and where the cost
 * lies. The summary, the files and `diff` are all made from this.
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
   GPtrArray *flags; /* struct flag: of all rows */

   /* The contexts' work. */
   int64_t row_count;
   int64_t draw_count;              /* in its frames, with a row or without */
   int64_t first_disagreeing_frame; /* of the replay passes, or NONE */
   int64_t missing_rows;            /* that lack the cost's metric */
   double *missing_frames;          /* for each column, how many lack a value */
   struct row_sum frames;
   GArray *frame_times_ns; /* double, sorted: from swap to swap */
   GArray *gpu_times_ns;   /* double, sorted: of each frame */
   GPtrArray *slowest;     /* struct frame, without values */
   double sums[SUM_COUNT];
   double start_up_sums[SUM_COUNT]; /* those that frame 0 would give alone */
   struct verdict verdict;

   /* For each run of --repeat and each column, the mean for a frame. */
   double *run_means;

   /* The CPU's work. */
   struct evidence evidence;
   struct period period; /* of the frames in the range, or else of the queues */
   GPtrArray *functions; /* struct function_total, costliest first */

   /* The queues' work. */
   struct queue_time queue_time;
   struct queue_totals queues;
   int64_t host_thread; /* the id of the thread that made the latest command */
};

/* Also sets the loads of the profile's devices and queues. */
void analysis_init(struct analysis *analysis, const struct profile *profile,
                   struct frame_range range);
void analysis_clear(struct analysis *analysis);

/* As profile::read, but within the range, and with what the analysis adds. */
void analysis_read(const struct analysis *analysis,
                   const struct visitor *visitor);

/* Shows each device's idle times within the range, in their order. */
void analysis_read_idle_times(const struct analysis *analysis,
                              idle_visitor *visit, void *data);

/* Shows the frames within the range without that: the first run's, or with
 * `later` those of the others.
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

/* A column's means for a frame, over the runs of --repeat. */
struct run_spread {
   double median;
   double least;
   double most;
};

struct run_spread analysis_over_runs(const struct analysis *analysis,
                                     unsigned column);
