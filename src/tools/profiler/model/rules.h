/* SPDX-License-Identifier: MIT */

/*
 * The rules that lead to a verdict on what limits the program's speed,
 * expressed as data. Each frame contributes a few numbers (enum sum). To judge
 * a range of frames, one adds up those numbers and tests the rules on the
 * result.
 *
 * The rules are written into the HTML report, so its script can judge any range
 * that the user selects, without a second copy of the thresholds or the
 * sentences.
 */

#pragma once

#include "row.h"

/* What a program that uses command queues is doing. If several of these go on
 * at the same moment, that moment counts for the first one in this list.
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
   /* The entries before SUM_COMMANDS are sums over the frames that are being
    * judged. Times are in ns.
    */
   SUM_FRAMES,
   SUM_HITCHES,

   /* The number of frames in which some work has no gpu_time. */
   SUM_UNTIMED_FRAMES,

   SUM_MEASURING,
   SUM_MEMORY_B,
   SUM_MEMORY_TIME, /* the GPU time in which SUM_MEMORY_B bytes were moved */

   /* For each enum cause, the time spent on it, at SUM_CAUSE + cause. */
   SUM_CAUSE,

   /* For each enum cause, the whole time of the frames that are blamed on it.
    */
   SUM_OF_FRAMES = SUM_CAUSE + CAUSE_COUNT,

   /* For each enum cause, the whole time of the hitches (unusually slow frames)
    * that are blamed on it.
    */
   SUM_OF_HITCHES = SUM_OF_FRAMES + CAUSE_COUNT,

   /* For each enum bottleneck, the GPU time of the draws that it limits. */
   SUM_STAGE = SUM_OF_HITCHES + CAUSE_COUNT,

   /* The remaining entries are sums over the commands of queues. */
   SUM_COMMANDS = SUM_STAGE + BOTTLENECK_COUNT,
   SUM_TIMED_COMMANDS,
   SUM_WAITS,
   SUM_WAIT_TIME,

   /* For each enum queue_activity, the time spent on it. */
   SUM_ACTIVITY,

   SUM_COUNT = SUM_ACTIVITY + QUEUE_ACTIVITY_COUNT,
};

/* One test in a rule about what limits the program's speed. It is applied to
 * the sums of the judged work (enum sum), and holds if those, each multiplied
 * by its weight, add up to at least "least". A zero-initialised condition
 * therefore always holds.
 */
struct condition {
   double least;
   double weights[SUM_COUNT];
};

struct finding {
   /* A finding is one possible conclusion about what limits the program. Most
    * findings blame one use of time, such as transfers, and apply only if no
    * other use took longer. This is the enum sum that holds the blamed time, or
    * NONE if the finding has no such requirement.
    */
   int largest;

   const char *bottleneck;
   const char *reason;
   struct condition conditions[3];
};

/* A sentence to print with the analysis's conclusion. If "after" is NULL, the
 * sentence is "before". Otherwise it is "before", a number and "after", and is
 * printed only if the number is at least "least". The number is the quotient of
 * two weighted sums, whose weights, by enum sum, are "dividend" and "divisor".
 * A divisor whose weights are all 0 counts as 1.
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
   /* The program's time is divided up by what it was spent on, such as kernels
    * or transfers. Those times are the part_count entries of enum sum from
    * first_part on. A conclusion can require one of them to be the largest.
    */
   unsigned first_part;
   unsigned part_count;

   /* The possible conclusions (struct finding). The first one that applies is
    * chosen, and the last one always applies.
    */
   GPtrArray *findings;

   GPtrArray *notes;
};

struct verdict {
   const char *bottleneck;
   const char *reason;
   GPtrArray *figures; /* sentences with the numbers that support the verdict */

   /* The program's function that is to blame for the time on the CPU. It is set
    * only in a verdict on command queues.
    */
   struct culprit culprit;

   /* The remaining members are set only in a verdict on frames. */
   int cause;

   /* The part of the GPU that limits the GPU's own work. It is set even if the
    * CPU is what limits the frames.
    */
   const char *gpu_bottleneck;

   bool is_modelled;
   int64_t hitch_count;
   int hitch_cause;
};
