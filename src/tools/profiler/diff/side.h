/* SPDX-License-Identifier: MIT */

/* One of the two sides that `diff` compares: figures for each run in its files.
 */

#pragma once

#include "profiler/analysis/analysis.h"
#include "undisturbed.h"

/* One metric over the runs of a side. */
struct series {
   const struct metric *metric; /* NULL if the profile lacks it */
   GArray *runs; /* double, sorted: the mean for a frame in each */

   /* The first run's means, in the order of time; NaN for an empty stretch. */
   double stretches[STRETCHES];

   /* Of a measured time, from frame_times_undisturbed(); otherwise 0. */
   double undisturbed;
   struct frame_times *times; /* while the runs are read */

   uint64_t frames; /* in all runs */
   uint64_t null_frames;

   bool is_opencl; /* a total time, not a mean for a frame */
   bool is_minor;  /* too small a part of the time to be judged unasked */
};

struct side {
   char *name;             /* its first file's, and how many more it has */
   struct profile profile; /* of its first file */
   struct frame_range range;
   unsigned run_count;     /* in all files */
   uint64_t frame_count;   /* in the first run */
   json_t *problems;       /* those that the files name */
   GPtrArray *troubles;    /* sentences: why a file cannot be judged */
   json_t *flagged_frames; /* their count by status, in all runs */
   struct series *series;  /* by column */
   GPtrArray *totals;      /* struct series: OpenCL's */
   GPtrArray *compared;    /* the columns, if it has frames; then the totals */
   GHashTable *by_symbol;  /* of those */
};

/* False after an error message. Call side_clear() either way. */
bool side_read(struct side *side, const GPtrArray *paths,
               struct frame_range range);
void side_clear(struct side *side);

/* Never NULL, but perhaps without a metric. */
const struct series *side_series(const struct side *side, const char *symbol);

/* Over the runs, or NaN. */
double series_median(const struct series *series);

/* From the least run to the greatest, as a share of the median. NaN for one. */
double series_spread(const struct series *series);
