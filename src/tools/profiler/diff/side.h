/* SPDX-License-Identifier: MIT */

/* One of the two sides that `diff` compares: figures for each run in its files.
 */

#pragma once

#include "profiler/analysis/analysis.h"

/* A run is cut into so many stretches, since its scenes may differ in cost. */
#define STRETCHES 10

/* One metric, or one of the queues' total times, over the runs of a side. */
struct series {
   const struct metric *metric; /* NULL if the profile lacks it */
   GArray
      *runs; /* double, sorted: the mean for a frame, or the total, in each */

   /* The first run's figures, in the order of time; NaN for an empty stretch.
    */
   double stretches[STRETCHES];

   /* Of a measured time, as undisturbed_value() gives it; otherwise 0. */
   double undisturbed;

   uint64_t frames; /* in all runs */
   uint64_t null_frames;

   bool is_total;
   bool is_minor; /* too small a part of the time to be judged unasked */
   int64_t command_count; /* in the first run */
   int64_t commands_seen;
};

struct side {
   const char *name;       /* its first file's, and how many more it has */
   struct profile profile; /* of its first file */
   struct frame_range range;
   unsigned run_count;        /* in all files */
   uint64_t frame_count;      /* in the first run */
   GArray *frame_numbers;     /* of those, as int64_t */
   GPtrArray *problems;       /* those that the files name */
   GPtrArray *troubles;       /* sentences: why a file cannot be judged */
   GPtrArray *flagged_frames; /* struct flag, in all runs */
   GPtrArray *totals[TOTAL_KIND_COUNT]; /* of the first run, within the range */

   GPtrArray *series;     /* the columns, if it has frames; then the totals */
   GHashTable *by_symbol; /* of those */
};

/* False after an error message. Call side_clear() either way. */
bool side_read(struct side *side, const GPtrArray *paths,
               struct frame_range range);
void side_clear(struct side *side);

/* Warns if they ran other commands, or on other devices or at other levels. */
void warn_of_unlike_profiles(const struct profile *a, const struct profile *b,
                             const char *subject);

/* Never NULL, but perhaps without a metric. */
const struct series *side_series(const struct side *side, const char *symbol);

/* Over the runs, or NaN. */
double series_median(const struct series *series);

/* From the least run to the greatest, as a share of the median. NaN for one. */
double series_spread(const struct series *series);
