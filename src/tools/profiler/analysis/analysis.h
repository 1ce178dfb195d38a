/* SPDX-License-Identifier: MIT */

/* This folder turns a profile into results: sums of the costs, the activity and
 * the call or function to blame for each frame's time, the bottleneck of each
 * draw, and the verdict on what limits the whole run. The summary, the output
 * files and `diff` are all made from struct analysis, so they cannot disagree,
 * and the HTML report needs no rules of its own.
 *
 * A profile can be larger than memory. The analysis therefore never holds all
 * measurements, but reads them in order through a visitor, as often as it needs
 * to. It reads no clock and no GPU, so tests/analysis can check it on made-up
 * profiles. */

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
   /* A list of struct flag: for each status that marks a faulty or doubtful
    * measurement, the number of draws, commands and so on that have it. */
   GPtrArray *flags;

   /* The members from here to `verdict` describe the rendering, which is
    * divided into frames. `row_count` is the number of measurements, each of
    * which covers one draw, pass or frame. */
   int64_t row_count;
   /* also counts draws that had no measurement of their own */
   int64_t draw_count;

   /* A trace is replayed several times if its counters cannot all be measured
    * at once. This is the first frame whose work differed between those
    * replays, or NONE if they all agree. */
   int64_t first_disagreeing_frame;

   /* How many measured draws, passes or frames lack a value of the metric by
    * which costs are ranked. */
   int64_t missing_rows;

   double *missing_frames; /* for each metric, how many frames lack a value */
   struct row_sum frames;
   /* The frames' times from swap to swap, as sorted doubles. */
   GArray *frame_times_ns;
   GArray *gpu_times_ns; /* the frames' GPU times, as sorted doubles */
   /* Copies of the slowest struct frame, slowest first. Their row.values are
    * not copied, and must not be read. */
   GPtrArray *slowest;
   double sums[SUM_COUNT];
   /* `sums` has the frames' added-up times and counts, but leaves out frame 0
    * as the program's start-up, unless that is the only frame. This has the
    * same times and counts for frame 0 alone. */
   double start_up_sums[SUM_COUNT];
   struct verdict verdict;

   /* Each metric's mean per frame in each run of --repeat, indexed by run and
    * then by metric. */
   double *run_means;

   struct evidence evidence;

   /* The time that the frames in `range` cover. Without frames, it is the time
    * that the queues' commands cover. */
   struct period period;

   GPtrArray *functions; /* a list of struct function_total, costliest first */

   /* The remaining members describe the command queues, which run compute
    * kernels and transfers. */
   struct queue_time queue_time;
   struct queue_totals queues;
   int64_t host_thread; /* the id of the thread that made the latest command */
};

/* Analyses the frames in `range`. As a side effect, it stores in the profile
 * how busy each device and queue was. */
void analysis_init(struct analysis *analysis, const struct profile *profile,
                   struct frame_range range);
void analysis_clear(struct analysis *analysis);

/* Passes the frames in analysis->range, and the measurements of their draws,
 * passes and commands, to the visitor. Before passing them, it fills in each
 * measurement's `cost` and `bottleneck`, and each frame's `cause`, the activity
 * that its time is blamed on. */
void analysis_read(const struct analysis *analysis,
                   const struct visitor *visitor);

/* Visits the intervals, within the analysed frames, in which a compute device
 * ran no command. Each device's intervals come in the order of time. */
void analysis_read_idle_times(const struct analysis *analysis,
                              idle_visitor *visit, void *data);

/* Visits the frames in the range as they are stored, without analysing them. It
 * visits the first run's frames, or, if `later` is true, those of the further
 * runs of --repeat. */
void frames_read(const struct profile *profile, bool later,
                 struct frame_range range,
                 void (*visit)(struct frame *frame, void *data), void *data);

static inline int64_t
analysis_all_rows(const struct analysis *analysis)
{
   return analysis->row_count + analysis->queues.commands;
}

/* Whether the analysed frames contain any draw or command. If not, the output
 * does not say what limited the program's speed. */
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

/* How a metric's mean per frame varies over the runs of --repeat. */
struct run_spread {
   double median;
   double least;
   double most;
};

struct run_spread analysis_over_runs(const struct analysis *analysis,
                                     unsigned column);
