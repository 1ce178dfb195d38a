/* SPDX-License-Identifier: MIT */

/* Reduces each run of a profile to a few numbers, which this folder calls its
 * figures. They outlive the profile, so that `compare` can free each run's
 * measurements before it starts the next run.
 */

#pragma once

#include "change.h"
#include "profiler/analysis/analysis.h"

/* The names of the values that are computed from a run's frame times. */
#define FIGURE_FRAME_TIME    "frame_time"
#define FIGURE_P99           "p99"
#define FIGURE_SLOWEST_FRAME "slowest_frame"
#define FIGURE_HITCHES       "hitches"

/* If a program never swaps buffers, it has no frame time. The time from its
 * first work to its last is compared instead, under this name. */
#define FIGURE_ELAPSED_TIME "elapsed_time"

/* In reports and for the option -c, a compute kernel's total time is named by
 * this prefix followed by the kernel's name. */
#define KERNEL_PREFIX "kernel:"

enum figure_kind {
   FIGURE_OF_FRAME_TIMES,
   FIGURE_OF_COLUMN, /* a metric's mean per frame */
   /* The total time of one compute kernel, of all kernels or of all
    * transfers. */
   FIGURE_OF_QUEUES,
   FIGURE_OF_SHADERS, /* a sum of the shader compiler's statistics */
};

struct figure {
   /* Describes what is measured. Only its members `symbol`, `name`, `unit`,
    * `origin` and `expression` are set. */
   struct metric metric;
   enum figure_kind kind;
   enum noise noise;
   /* The value measures the program's work, so its growth can fail a comparison
    * even if the user has not named it with -c. */
   bool is_cost;
   /* The value falls when times grow, as frames per second do, so higher counts
    * as better. */
   bool is_rate;
   /* Growth by this amount, in the unit of `value`, is too small for a player
    * to notice. By default it is allowed even if it exceeds the limit in
    * percent. */
   double tolerance;
   double value; /* NaN if the run did not measure the figure */
   /* How many ns longer the whole run gets if `value` grows by 1, or NaN if
    * that is unknown. For the mean frame time it is the number of frames. A
    * growth that costs much time can fail a comparison even if the runs are
    * noisy. */
   double to_lost_ns;
   /* The share of `value`, from 0 to 1, that the profiler itself has added.
    * That overhead makes a slowdown look smaller, so the growth that is allowed
    * for a comparison to pass is reduced by this share.
    */
   double overhead_share;
   int64_t missing_frames; /* how many frames lack a value */
   /* For FIGURE_OF_QUEUES, the number of commands whose times `value` adds
    * up. */
   int64_t command_count;
};

struct run {
   /* Names the run in messages: the path of its profile, or "the baseline" or
    * "the candidate". */
   const char *source;
   GPtrArray *figures;
   GHashTable *by_symbol;

   int64_t frame_count;
   /* The frames' times as doubles, in order. Frame 0 is left out, because it
    * includes the program's start-up. */
   GArray *frame_times_ns;
   double duration_ns; /* the sum of frame_times_ns */
   /* The measured frames were chosen by --delay, --duration or --wait. Runs may
    * then differ in their number of frames and still be compared. */
   bool is_timed_capture;

   /* A list of struct flag: for each status that marks a faulty measurement,
    * such as "gpu reset", the number of frames that have it. */
   GPtrArray *flagged_frames;
   /* If a compute kernel or transfer could not be timed, this is the status
    * that says why, and the comparison cannot pass. Otherwise it is NULL. */
   const char *untimed_status;
   /* A list of struct part: the shader programs for which the driver's compiler
    * gave statistics. */
   GPtrArray *compiled;
   /* How many shader programs were used in draws, but have no statistics from
    * the compiler. */
   unsigned unreported_programs;
};

/* Reduces each run in the analysed profile (several with --repeat) to the
 * numbers that are compared, and appends it to `runs` as a struct run. `source`
 * names the profile in messages, and `pool` owns the runs' lists. */
void runs_add(GPtrArray *runs, const struct analysis *analysis,
              const char *source, GPtrArray *pool);
void run_free(void *run);

static inline const struct figure *
run_figure(const struct run *run, const char *symbol)
{
   return g_hash_table_lookup(run->by_symbol, symbol);
}
