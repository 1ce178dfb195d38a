/* SPDX-License-Identifier: MIT */

/* Works out what a program that uses compute queues spent its time on, such as
 * running kernels, transferring data or building programs (enum
 * queue_activity). It covers the time from the first build or queued command to
 * the last. Each moment goes to one activity, and to the latest frame that has
 * begun by then, so the result for any range of frames is the sum of its
 * frames' results. */

#pragma once

#include "profiler/model/profile.h"
#include "sorter.h"

/* One frame's counts and times of queued commands. The first QUEUE_SUM_COUNT
 * elements of `of` correspond to the entries of enum sum from SUM_COMMANDS on,
 * so of[i] holds the entry SUM_COMMANDS + i. They are followed by each device's
 * busy time in ns. */
struct queue_sums {
   int64_t frame;
   double of[];
};

#define QUEUE_SUM_COUNT (SUM_COUNT - SUM_COMMANDS)

/* An interval in which a device that has a queue ran no command. */
struct idle_time {
   int64_t device;
   int64_t frame;
   int activity; /* enum queue_activity: what went on meanwhile */
   double start_ns;
   double time_ns;
};

typedef void idle_visitor(const struct idle_time *idle, void *data);

struct queue_time {
   const struct profile *profile;
   struct frame_range range;
   GTree *frames; /* maps each frame's number to its struct queue_sums */
   struct sorter spans;
   /* The set of all combinations of a kernel and a work-group size that have
    * run. A delay in the first launch of each may be compile time. */
   GHashTable *shapes;
   int64_t last_marked;
   double last_end_ns;

   /* The start of the first frame in `range`, and of the first frame after
    * `range`. Each is INFINITY until such a frame is seen. */
   double range_start_ns;
   double range_end_ns;

   /* If this is not NULL, queue_time_finish() calls it for each interval of the
    * run in which a device ran nothing. */
   idle_visitor *visit_idle;
   void *idle_data;
};

void queue_time_init(struct queue_time *time, const struct profile *profile,
                     struct frame_range range);
void queue_time_clear(struct queue_time *time);

/* All of the run's frames and commands must be passed to these two functions,
 * even those outside time->range. */
void queue_time_add_frame(struct queue_time *time, const struct row *frame);
void queue_time_add_command(struct queue_time *time, const struct row *row);

/* Works out how long the frames in time->range spent on kernels, transfers and
 * so on. Adds that to `sums`, and to the busy times of the profile's devices
 * and queues. Call it once, after all frames and commands have been added.
 * Returns the time in ns that those frames spent on building programs. */
double queue_time_finish(struct queue_time *time, double sums[SUM_COUNT]);
