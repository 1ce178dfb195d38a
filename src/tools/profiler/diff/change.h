/* SPDX-License-Identifier: MIT */

/* Judges how one figure, such as the mean frame time, has changed, from its
 * values in pairs of runs: one run before a change and one after it. All
 * statistics of `diff` and `compare` are here. They need neither a profile nor
 * a clock, so that tests can measure their error rates. */

#pragma once

#include <stdbool.h>

/* Whether a change to a program keeps its cost within the limit (a pass) or
 * exceeds it (a failure). The values are also the exit statuses of `diff` and
 * `compare`. */
enum answer {
   ANSWER_PASS,
   ANSWER_FAIL,
   ANSWER_CANNOT_TELL,
};

enum {
   BEFORE,
   AFTER,
};

/* To judge a noisy value such as a time, `compare` runs each of the two
 * compared programs at least this many times. Three runs of each would be
 * enough to compute a confidence interval, but would often miss a slowdown that
 * occurs only in some runs. */
#define USUAL_LEAST_PAIRS 6

/* The profiler's overhead could hide a slowdown if it is more than this share
 * of the frame time. In that case it is better to measure whole frames, which
 * has less overhead than measuring each draw. */
#define NOTABLE_OVERHEAD 0.1

/* The values of one compared quantity, such as the mean frame time, in a run
 * before a change to the program (values[BEFORE]) and in a run after it
 * (values[AFTER]). */
struct pair {
   double values[2];
   /* How much longer the run after the change took because the compared value
    * grew. If that is very long, the comparison can fail even though the runs
    * are too noisy for the statistical test. */
   double lost_ns;
};

enum noise {
   NOISE_NONE,   /* a count: it varies only if the program's work does */
   NOISE_CLOCK,  /* a time, or something derived from a time */
   NOISE_EVENTS, /* a small number of events, which other processes can cause */
};

/* The limits by which the change in one compared value, such as the mean frame
 * time, is judged to pass or to fail. */
struct criterion {
   enum noise noise;
   /* The comparison fails if the value gets worse by more than this percentage.
    * If it is NaN, there is no limit, and only the confidence interval is
    * computed. */
   double limit_percent;
   /* The compared value may always get worse by this amount, in its own unit,
    * even if that exceeds limit_percent. */
   double tolerance;
   bool higher_is_better;
   /* How many noisy values, such as times, the whole comparison judges,
    * including this one. The more there are, the more evidence each needs to
    * fail, so that the risk of any false failure stays the same. */
   unsigned rival_count;
   /* No more runs will follow. A time that is too noisy to judge then still
    * fails if it grew very much, and otherwise gets an estimate of how many
    * runs would settle it. */
   bool is_final;

   /* The share of the value before the change that is the profiler's own
    * overhead. Overhead makes any growth look like a smaller percentage, so the
    * growth that is allowed for the comparison to pass is reduced by this
    * share. */
   double overhead_share;
};

struct change {
   double medians[2];
   /* The range of the values before the change, and of those after it, in
    * percent of their median. It is NaN for a single value. */
   double spreads_percent[2];
   /* The change of the median, in percent. It is infinite for a change from
    * 0. */
   double percent;
   /* The compared value is a count, and every pair of runs gave the same two
    * counts. No confidence interval is then needed. */
   bool is_exact;

   /* Whether `low`, `high`, `allowed` and `allowed_to_pass` are in percent.
    * They are in the compared value's own unit instead if it is 0 or less in
    * any run, or if it counts rare events such as slow frames. */
   bool is_in_percent;
   /* The ends of the change's confidence interval. They are infinite if there
    * are too few pairs of runs. */
   double low, high;
   double allowed;
   /* For the comparison to pass, the value may get worse by at most this much.
    * To fail, it must get worse by more than `allowed`. This limit is lower
    * than `allowed` if the measured values include the profiler's overhead,
    * which makes a change look smaller. */
   double allowed_to_pass;

   enum answer answer;
   /* The runs were too few or too noisy for the statistical test, but the value
    * was so far beyond its limit in every pair of runs that it failed anyway.
    * Reports then say so in place of the confidence interval. */
   bool is_gross;
   /* About how many pairs of runs (one before the change and one after it)
    * would be needed to decide between pass and fail at the present noise, or 0
    * if that is unknown. */
   unsigned pairs_needed;
};

/* Decides whether a measured value, such as the mean frame time, got worse by
 * more than `criterion` allows. Each of the `count` pairs holds its value in
 * one run before a change and in one after it. There must be at least one pair,
 * and no value may be NaN. */
struct change change_judge(const struct pair *pairs, unsigned count,
                           const struct criterion *criterion);

/* Stores the median and the spread of `values` in `change`, and updates
 * change->percent. `side` says whether the values were measured BEFORE or AFTER
 * the change. This sorts `values`. */
void change_describe_side(struct change *change, unsigned side, double *values,
                          unsigned count);
