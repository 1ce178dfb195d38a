/* SPDX-License-Identifier: MIT */

/* Judges how one figure, such as the mean frame time, has changed, from its
 * values in pairs of runs: one run before a change and one after it. All
 * statistics of `diff` and `compare` are here. They need neither a profile nor
 * a clock, so that tests can measure their error rates. */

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

/* `compare` runs at least this many pairs of runs, one of each program, if it
 * judges a noisy value such as a time. Three pairs can give a confidence
 * interval, but would often miss a fault that only some runs have. */
#define USUAL_LEAST_PAIRS 6

/* If the profiler's overhead is more than this share of the frame time, it is
 * better to measure whole frames than single draws. */
#define NOTABLE_OVERHEAD 0.1

/* The values of one figure, such as the mean frame time, in a run before the
 * change and in a run after it. */
struct pair {
   double values[2];
   /* How much longer the figure's growth made the run after the change. */
   double lost_ns;
};

enum noise {
   NOISE_NONE,   /* a count: it varies only if the program's work does */
   NOISE_CLOCK,  /* a time, or something derived from a time */
   NOISE_EVENTS, /* a small number of events, which other processes can cause */
};

/* How the change in one figure, such as the mean frame time, is to be
 * judged. */
struct criterion {
   enum noise noise;
   /* The figure fails if it gets worse by more than this. With NaN, only the
    * confidence interval is computed. */
   double limit_percent;
   /* The figure may always get worse by this amount, in its own unit, even if
    * that exceeds limit_percent. */
   double tolerance;
   bool higher_is_better;
   /* How many noisy figures are judged in all, including this one. They share
    * the accepted risk of a false failure. */
   unsigned rival_count;
   bool is_final; /* no more pairs of runs will follow */

   /* The share of the baseline's value that the profiler itself has added. It
    * makes any growth a smaller percentage than it is without the profiler.
    */
   double overhead_share;
};

struct change {
   double medians[2];
   /* The range of the values before the change, and of those after it, in
    * percent of their median. It is NaN for a single value. */
   double spreads_percent[2];
   /* The change of the median. It is infinite for a change from 0. */
   double percent;
   /* The figure has no noise, and every pair of runs gave the same two
    * values. */
   bool is_exact;

   /* Whether `low`, `high`, `allowed` and `allowed_to_pass` are in percent.
    * They are in the figure's own unit instead if any value is 0 or less, or if
    * the figure counts events. */
   bool is_in_percent;
   /* The ends of the change's confidence interval. They are infinite if there
    * are too few pairs of runs. */
   double low, high;
   double allowed;
   double
      /* A pass needs a worsening of at most this. It is less than `allowed`,
       * the limit for a failure, if the profiler's overhead dilutes the
       * change. */
      allowed_to_pass;

   enum answer answer;
   /* The change is so large that it fails although the interval is
    * undecided. */
   bool is_gross;
   /* About how many pairs of runs would give an answer at the present noise, or
    * 0 if that is unknown. */
   unsigned pairs_needed;
};

/* Judges a figure's change from its values in `count` pairs of runs. There must
 * be at least one pair, and no value may be NaN. */
struct change change_judge(const struct pair *pairs, unsigned count,
                           const struct criterion *criterion);

/* Sets the median and the spread of `side`, which is BEFORE or AFTER, and
 * updates the change between the two medians. This sorts `values`. */
void change_describe_side(struct change *change, unsigned side, double *values,
                          unsigned count);
