/* SPDX-License-Identifier: MIT */

/*
 * A verdict's rules, as data. Every frame gives a few sums, and the verdict on
 * any range of frames follows from adding those up and looking the result up
 * here. So the page can judge a range without knowing any rule or sentence.
 */

#pragma once

#include "row.h"

/* Each moment of the queues' time goes to the first of these that is going on.
 */
enum queue_activity {
   IN_KERNELS,
   IN_TRANSFERS, /* with maps and fills */
   IN_BUILDING,
   IN_OVERHEAD, /* the runtime enqueues, starts or reports a command */
   IN_HOST,     /* the program's own work or sleep */
   QUEUE_ACTIVITY_COUNT,
};

static const char *const queue_activity_names[] = {
   "kernels", "transfers", "building", "overhead", "host", NULL};

enum sum {
   /* Of the judged frames. Times are in ns. */
   SUM_FRAMES,
   SUM_HITCHES,
   SUM_UNTIMED_FRAMES, /* that lack some of their gpu_time */
   SUM_MEASURING,
   SUM_MEMORY_B,
   SUM_MEMORY_TIME, /* the GPU's, while it moved those */
   SUM_CAUSE,       /* by enum cause */
   SUM_OF_FRAMES = SUM_CAUSE + CAUSE_COUNT, /* of the frames with each cause */
   SUM_OF_HITCHES = SUM_OF_FRAMES + CAUSE_COUNT, /* of the hitches among them */
   SUM_STAGE = SUM_OF_HITCHES + CAUSE_COUNT,     /* by enum bottleneck */

   /* Of the queues. */
   SUM_COMMANDS = SUM_STAGE + BOTTLENECK_COUNT,
   SUM_TIMED_COMMANDS,
   SUM_WAITS,
   SUM_WAIT_TIME,
   SUM_ACTIVITY, /* by enum queue_activity */
   SUM_COUNT = SUM_ACTIVITY + QUEUE_ACTIVITY_COUNT,
};

/* It holds if the weighted sums reach `least`. So one of zeros always holds. */
struct condition {
   double least;
   double weights[SUM_COUNT];
};

struct finding {
   int largest; /* the sum that must be the largest of the parts, or NONE */
   const char *bottleneck;
   const char *reason;
   struct condition conditions[3];
};

/* A sentence. With an `after`, it stands around a quotient of weighted sums,
 * and is said only if that reaches `least`. A divisor without weights is 1.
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
   /* The sums among which the time is shared out. */
   unsigned first_part;
   unsigned part_count;

   GPtrArray *findings; /* the first that holds is the verdict; the last does */
   GPtrArray *notes;
};

struct verdict {
   const char *bottleneck;
   const char *reason;
   GPtrArray *figures; /* a sentence each */

   /* Of queues only: the function behind the host's time. */
   struct culprit culprit;

   /* Of frames only. */
   int cause;
   const char *gpu_bottleneck; /* also when the CPU is slower */
   bool is_modelled;
   int64_t hitch_count;
   int hitch_cause;
};
