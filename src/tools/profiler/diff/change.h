/* SPDX-License-Identifier: MIT */

/* Judges how one figure, such as the mean frame time, has changed, from its
 * values in pairs of runs. This is all of the gate's statistics. It needs
 * neither a profile nor a clock, so that tests can measure its error rates.
 */

#pragma once

#include <stdbool.h>

/* The values are also the exit statuses of `diff` and `compare`. */
enum answer {
   ANSWER_PASS,
   ANSWER_FAIL,
   ANSWER_CANNOT_TELL,
};

enum {
   BEFORE,
   AFTER,
};

/* `compare` runs at least this many pairs where there is noise. Three pairs can
 * give an interval, but would often miss a fault that only some runs have.
 */
#define USUAL_LEAST_PAIRS 6

/* A larger share of the profiler's overhead is worth measuring per frame. */
#define NOTABLE_OVERHEAD 0.1

/* One figure in a run of the baseline and in a run of the candidate. */
struct pair {
   double values[2];
   double lost_ns; /* the time that this figure's growth added to the run */
};

enum noise {
   NOISE_NONE,   /* a count: it varies only if the program's work does */
   NOISE_CLOCK,  /* a time, or something derived from a time */
   NOISE_EVENTS, /* a small number of events, which other processes can cause */
};

/* How a figure is to be judged. */
struct criterion {
   enum noise noise;
   double limit_percent; /* NaN if only the interval is wanted */
   double tolerance;     /* growth that is allowed even beyond that limit */
   bool higher_is_better;
   unsigned rival_count; /* how many noisy figures the gate judges in all */
   bool is_final;        /* no more pairs will come */

   /* The share of the baseline's value that the profiler itself has added. It
    * makes any growth a smaller percentage than it is without the profiler.
    */
   double overhead_share;
};

struct change {
   double medians[2];
   double spreads_percent[2]; /* from the lowest value to the highest */
   double percent;            /* of the medians; infinite if the first is 0 */
   bool is_exact;             /* every pair has the same two counts */

   /* The interval and the limit are in percent. Where a value is 0 or less, and
    * for events, they are in the figure's own unit.
    */
   bool is_in_percent;
   double low, high; /* infinite with too few pairs */
   double allowed;
   double
      allowed_to_pass; /* less than `allowed` if the profiler has overhead */

   enum answer answer;
   bool is_gross; /* it fails by its sheer size, whatever the interval */
   unsigned pairs_needed; /* for an answer at the present noise; 0 if unknown */
};

/* There must be at least one pair, and no value may be missing. */
struct change change_judge(const struct pair *pairs, unsigned count,
                           const struct criterion *criterion);

/* Sets one side's median and spread, and the change between the medians. This
 * sorts the values.
 */
void change_describe_side(struct change *change, unsigned side, double *values,
                          unsigned count);
