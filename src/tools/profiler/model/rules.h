/* SPDX-License-Identifier: MIT */

/*
 * The rules that lead to a verdict, expressed as data. Each frame contributes a
 * few numbers (enum sum). To judge a range of frames, one adds up those numbers
 * and tests the rules on the result. The rules are written into the HTML
 * report, so its script can judge any range that the user selects, without a
 * second copy of the thresholds or the sentences.
 */

#pragma once

#include "row.h"

/* What a program with queues is doing. If several of these go on at the same
 * moment, that moment counts for the first one in this list.
 */
enum queue_activity {
   IN_KERNELS,
   IN_TRANSFERS, /* includes maps and fills */
   IN_BUILDING,
   IN_OVERHEAD, /* the runtime enqueues, starts or reports a command */
   IN_HOST,     /* the program does its own work, or sleeps */
   QUEUE_ACTIVITY_COUNT,
};

static const char *const queue_activity_names[] = {
   "kernels", "transfers", "building", "overhead", "host", NULL};

enum sum {
   /* Sums over the frames that the verdict covers. Times are in ns. */
   SUM_FRAMES,
   SUM_HITCHES,
   SUM_UNTIMED_FRAMES, /* frames in which some row has no gpu_time */
   SUM_MEASURING,
   SUM_MEMORY_B,
   SUM_MEMORY_TIME, /* the GPU time in which SUM_MEMORY_B bytes were moved */
   SUM_CAUSE,       /* the first of CAUSE_COUNT sums: the time by cause */

   /* For each cause, the time of the frames that have that cause. */
   SUM_OF_FRAMES = SUM_CAUSE + CAUSE_COUNT,

   /* The same, but only for frames that are hitches. */
   SUM_OF_HITCHES = SUM_OF_FRAMES + CAUSE_COUNT,

   /* For each enum bottleneck, the GPU time of the draws that it limits. */
   SUM_STAGE = SUM_OF_HITCHES + CAUSE_COUNT,

   /* Sums over the queues' commands. */
   SUM_COMMANDS = SUM_STAGE + BOTTLENECK_COUNT,
   SUM_TIMED_COMMANDS,
   SUM_WAITS,
   SUM_WAIT_TIME,
   SUM_ACTIVITY, /* the first of the times by enum queue_activity */
   SUM_COUNT = SUM_ACTIVITY + QUEUE_ACTIVITY_COUNT,
};

/* A condition holds if the sums, each multiplied by its weight, add up to at
 * least "least". A zero-initialised condition therefore always holds.
 */
struct condition {
   double least;
   double weights[SUM_COUNT];
};

struct finding {
   /* The finding applies only if this enum sum is the largest of the parts (see
    * struct rules). NONE means that any part may be the largest.
    */
   int largest;

   const char *bottleneck;
   const char *reason;
   struct condition conditions[3];
};

/* A sentence to print with the verdict. If "after" is set, the sentence is
 * "before", a number, and "after". The number is the quotient of two weighted
 * sums, and the sentence is printed only if it is at least "least". A divisor
 * whose weights are all 0 counts as 1.
 */
struct note {
   const char *before;
   const char *after;
   int64_t decimals;
   double least;
   double dividend[SUM_COUNT];
   double divisor[SUM_COUNT];
   bool is_caution;
};

struct rules {
   /* The "parts" are a range of enum sum that together make up the whole time.
    */
   unsigned first_part;
   unsigned part_count;

   /* The first struct finding that applies is the verdict. The last one always
    * applies.
    */
   GPtrArray *findings;

   GPtrArray *notes;
};

struct verdict {
   const char *bottleneck;
   const char *reason;
   GPtrArray *figures; /* sentences with the numbers that support the verdict */

   /* Only in the verdict on queues: the function in which the host spent its
    * time.
    */
   struct culprit culprit;

   /* The following members are only in the verdict on frames. */
   int cause;

   /* The GPU's bottleneck, which is set even if the CPU is what limits the
    * frames.
    */
   const char *gpu_bottleneck;

   bool is_modelled;
   int64_t hitch_count;
   int hitch_cause;
};
