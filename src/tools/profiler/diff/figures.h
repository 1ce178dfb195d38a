/* SPDX-License-Identifier: MIT */

/* Reduces each run of a profile to a few numbers, which this folder calls its
 * figures. They outlive the profile, so that `compare` can free each run's rows
 * before it starts the next run.
 */

#pragma once

#include "change.h"
#include "profiler/analysis/analysis.h"

/* The figures that the gate works out from the frames' times. */
#define FIGURE_FRAME_TIME    "frame_time"
#define FIGURE_P99           "p99"
#define FIGURE_SLOWEST_FRAME "slowest_frame"
#define FIGURE_HITCHES       "hitches"

/* For a program that never swaps: the time from its first work to its last. */
#define FIGURE_ELAPSED_TIME "elapsed_time"

/* A kernel's total time is named by this prefix and the kernel's name. */
#define KERNEL_PREFIX "kernel:"

enum figure_kind {
   FIGURE_OF_FRAME_TIMES,
   FIGURE_OF_COLUMN,  /* a metric's mean for a frame */
   FIGURE_OF_QUEUES,  /* the total time of a kernel, or of a kind of command */
   FIGURE_OF_SHADERS, /* a sum of the compiler's statistics */
};

struct figure {
   struct metric metric; /* only its names, unit, origin and expression */
   enum figure_kind kind;
   enum noise noise;
   bool is_cost;     /* it is judged by default, without -c */
   bool is_rate;     /* it falls when times grow, as frames per second do */
   double tolerance; /* growth that a player would not notice */
   double value;     /* NaN if the run has none */
   double
      to_lost_ns; /* how much longer the run gets per unit; NaN if unknown */
   double overhead_share;  /* as in struct criterion */
   int64_t missing_frames; /* how many frames lack a value */
   int64_t command_count;  /* how many commands a queue's total adds up */
};

struct run {
   const char *source; /* for messages: its file, or its side's role */
   GPtrArray *figures;
   GHashTable *by_symbol;

   int64_t frame_count;
   GArray *frame_times_ns; /* double, in order, without the start-up */
   double duration_ns;     /* their sum */
   bool is_timed_capture;  /* --delay, --duration or --wait chose its frames */

   GPtrArray *flagged_frames;  /* struct flag */
   const char *untimed_status; /* of a command that has no times, or NULL */
   GPtrArray *compiled; /* struct part: shader programs that have statistics */
   unsigned unreported_programs; /* how many drew without having statistics */
};

/* Appends each run of the analysed profile to the list, with its figures. */
void runs_add(GPtrArray *runs, const struct analysis *analysis,
              const char *source, GPtrArray *pool);
void run_free(void *run);

static inline const struct figure *
run_figure(const struct run *run, const char *symbol)
{
   return g_hash_table_lookup(run->by_symbol, symbol);
}
