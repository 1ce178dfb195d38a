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

   /* The number of frames in which the GPU time of some work is missing. */
   SUM_UNTIMED_FRAMES,

   SUM_MEASURING,
   SUM_MEMORY_B,
   SUM_MEMORY_TIME, /* the GPU time in which SUM_MEMORY_B bytes were moved */

   /* For each enum cause, the time spent on it, at SUM_CAUSE + cause. */
   SUM_CAUSE,

   /* For each enum cause, the whole time of the frames that are blamed on it,
    * at SUM_OF_FRAMES + cause.
    */
   SUM_OF_FRAMES = SUM_CAUSE + CAUSE_COUNT,

   /* For each enum cause, the whole time of the unusually slow frames (hitches)
    * that are blamed on it, at SUM_OF_HITCHES + cause.
    */
   SUM_OF_HITCHES = SUM_OF_FRAMES + CAUSE_COUNT,

   /* For each part of the GPU (enum bottleneck), the GPU time of the draws that
    * it limits, at SUM_STAGE + bottleneck.
    */
   SUM_STAGE = SUM_OF_HITCHES + CAUSE_COUNT,

   /* The remaining entries are sums over the commands of queues. */
   SUM_COMMANDS = SUM_STAGE + BOTTLENECK_COUNT,
   SUM_TIMED_COMMANDS,
   SUM_WAITS,
   SUM_WAIT_TIME,

   /* For each enum queue_activity, the time spent on it, at SUM_ACTIVITY +
    * activity.
    */
   SUM_ACTIVITY,

   SUM_COUNT = SUM_ACTIVITY + QUEUE_ACTIVITY_COUNT,
};

/* One test in a rule about what limits the program's speed. It is applied to an
 * array, indexed by enum sum, of the times and counts summed over the analysed
 * frames or commands. It holds if those sums, each multiplied by its entry in
 * "weights", add up to at least "least". A zero-initialised condition therefore
 * always holds.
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
 * printed only if the number is at least "least". The number comes from the
 * times and counts summed over the analysed work (enum sum): their sum weighted
 * by "dividend" is divided by their sum weighted by "divisor". A divisor whose
 * weights are all 0 counts as 1.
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
    * or transfers. In an array indexed by enum sum, those times are the
    * part_count entries that start at first_part. An entry of "findings" can
    * require one of these times to be the largest.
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

   /* The program's function that is to blame for the time spent on the CPU. It
    * is set only if this verdict, the conclusion on what limits the speed, is
    * about command queues and not about frames.
    */
   struct culprit culprit;

   /* The remaining members are set only if the conclusion is about frames, and
    * not about command queues.
    */
   int cause;

   /* The part of the GPU that limits the GPU's own work. It is set even if the
    * CPU is what limits the frames.
    */
   const char *gpu_bottleneck;

   bool is_modelled;
   int64_t hitch_count;
   int hitch_cause;
};
