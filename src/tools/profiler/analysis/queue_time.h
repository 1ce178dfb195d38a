/* SPDX-License-Identifier: MIT */

/* Divides the time from the first build or queued command to the last among the
 * activities of enum queue_activity. Each moment goes to one activity, and to
 * the latest frame that has begun by then. So the sums of any range of frames
 * are the sums of its frames.
 */

#pragma once

#include "profiler/model/profile.h"
#include "sorter.h"

/* One frame's sums from SUM_COMMANDS on, and then each device's busy time. */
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
   GTree *frames; /* struct queue_sums, by its frame */
   struct sorter spans;
   GHashTable *shapes; /* the work groups with which each kernel has run */
   int64_t last_marked;
   double last_end_ns;

   /* The start of the range's first frame, and of the first frame after it. */
   double range_start_ns;
   double range_end_ns;

   /* If set, queue_time_finish() calls this for each idle time of the run. */
   idle_visitor *visit_idle;
   void *idle_data;
};

void queue_time_init(struct queue_time *time, const struct profile *profile,
                     struct frame_range range);
void queue_time_clear(struct queue_time *time);

/* Pass all of the run's frames and commands, also those outside the range. */
void queue_time_add_frame(struct queue_time *time, const struct row *frame);
void queue_time_add_command(struct queue_time *time, const struct row *row);

/* Adds the range's times to the sums, and to the busy times of the profile's
 * devices and queues. Returns the time that the range spent on builds.
 */
double queue_time_finish(struct queue_time *time, double sums[SUM_COUNT]);
