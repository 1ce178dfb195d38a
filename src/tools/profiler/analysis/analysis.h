/* SPDX-License-Identifier: MIT */

/* What a range of a profile's frames tells: totals, causes, and where the cost
 * lies. The summary, the files and `diff` are all made from this.
 */

#pragma once

#include "columns.h"
#include "costs.h"
#include "profiler/opencl/opencl.h"
#include "statistics.h"
#include "totals.h"

#define SLOWEST_FRAMES 10

struct frame_range {
   uint64_t first;
   uint64_t last;
};

#define ALL_FRAMES ((struct frame_range){0, UINT64_MAX})

static inline bool
frame_range_is_all(struct frame_range range)
{
   return range.first == 0 && range.last == UINT64_MAX;
}

struct slow_frame {
   uint64_t frame;
   double frame_ns;
   double gpu_ns;
   double cost;
   double rank_ns;
   enum cause cause;
   bool is_hitch;
   json_t *culprit; /* or NULL */
};

/* The sums from which the verdict follows. */
struct tally {
   uint64_t frame_count;
   uint64_t hitch_count;
   double measuring_ns;
   double cause_ns[CAUSE_COUNT];
   double frames_ns[CAUSE_COUNT];  /* of the frames with each cause */
   double hitches_ns[CAUSE_COUNT]; /* of the hitches among them */
   double bottleneck_ns[BOTTLENECK_COUNT];
};

struct analysis {
   const struct profile *profile;
   struct frame_range range;
   struct columns columns;
   unsigned cost_column; /* by which passes and draws are ranked */
   uint64_t origin_ns;   /* the start of the profile's first frame */

   uint64_t row_count;
   uint64_t draw_count; /* in its frames, with a row or without */
   uint64_t disagreeing_rows;
   uint64_t first_disagreeing_frame;
   json_t *rows_by_status; /* but for STATUS_EXACT */

   struct totals frames;
   GArray *frame_times_ns; /* double, sorted: from swap to swap */
   GArray *gpu_times_ns;   /* double, sorted: of each frame */
   struct slow_frame slowest[SLOWEST_FRAMES];
   unsigned slowest_count;

   struct tally start_up; /* frame 0 */
   struct tally later;
   struct costs *costs;

   /* For each run of --repeat and each column, the mean for a frame. */
   double *run_means;

   struct opencl_view commands;
   json_t *opencl; /* their totals and verdict; NULL without OpenCL */
};

void analysis_init(struct analysis *analysis, const struct profile *profile,
                   struct frame_range range);
void analysis_clear(struct analysis *analysis);

/* Shows the first run's rows within the range as table_read() does, with what
 * the analysis adds to them.
 */
void analysis_read(const struct analysis *analysis, row_visitor *visit,
                   void *data);

/* Shows one run's frames within the range, without their causes. */
void frames_read(const struct profile *profile, unsigned run,
                 struct frame_range range, row_visitor *visit, void *data);

/* Whether it is one of the profile's `rows`. With --per frame each context has
 * its own, before the row of the whole frame.
 */
static inline bool
row_is_measured(const struct profile *profile, const struct row *row)
{
   return row->level == profile->options.level && !row->frame_info;
}

/* GL's rows and OpenCL's. */
uint64_t analysis_all_rows(const struct analysis *analysis);

/* Whether OpenCL is all that there is to show. */
static inline bool
analysis_is_opencl_alone(const struct analysis *analysis)
{
   return analysis->opencl && !analysis->frames.count && !analysis->row_count;
}

/* The frames that the verdict is about. */
const struct tally *analysis_judged(const struct analysis *analysis);

const struct metric *analysis_cost_metric(const struct analysis *analysis);

/* The mean for a frame, or NaN. The column may be NO_COLUMN. */
double analysis_per_frame(const struct analysis *analysis, int column);

/* Those means over the runs of --repeat. */
struct run_spread {
   double median;
   double least;
   double most;
};

struct run_spread analysis_over_runs(const struct analysis *analysis,
                                     unsigned column);
