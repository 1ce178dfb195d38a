/* SPDX-License-Identifier: MIT */

/* Judges how one figure changed, from its values in pairs of runs. This is all
 * of the gate's statistics, and it needs neither a profile nor a clock.
 */

#pragma once

#include <stdbool.h>

/* The values are the exit statuses. */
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

struct pair {
   double values[2];
   double lost_ns; /* how much longer the later run took because of it */
};

enum noise {
   NOISE_NONE,   /* a count: it varies only if the program's work does */
   NOISE_CLOCK,  /* a time, or something derived from a time */
   NOISE_EVENTS, /* a small number of events, which other processes can cause */
};

struct criterion {
   enum noise noise;
   double limit_percent; /* NaN if only the interval is wanted */
   double tolerance;     /* so much growth is allowed whatever the limit */
   bool higher_is_better;
   unsigned rival_count; /* of noisy figures in the gate, with this one */
   bool is_final;        /* no more pairs will come */
};

struct change {
   double medians[2];
   double spreads_percent[2]; /* from the least run to the greatest */
   double percent;            /* of the medians; infinite from 0 */
   bool is_exact;             /* every pair has the same two counts */

   /* The interval and the limit are in percent. Where a value is 0 or less, and
    * for events, they are in the figure's own unit.
    */
   bool is_in_percent;
   double low, high; /* infinite with too few pairs */
   double allowed;

   enum answer answer;
   unsigned pairs_needed; /* to settle it if the noise stays so; 0 if unknown */
};

/* Takes at least one pair, and no missing value. */
struct change change_judge(const struct pair *pairs, unsigned count,
                           const struct criterion *criterion);

/* Sets one side's median and spread, and the percentage. It sorts the values.
 */
void change_describe_side(struct change *change, unsigned side, double *values,
                          unsigned count);
