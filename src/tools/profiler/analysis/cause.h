/* SPDX-License-Identifier: MIT */

/* Divides each frame's time among the causes, and picks the frame's cause. The
 * layer has measured how long the render thread spent in each activity, such as
 * drawing or waiting. The GPU's time tells what the waits were for, and the
 * stack samples explain the time between the API calls. docs/profiling.md lists
 * the causes.
 */

#pragma once

#include "culprit.h"
#include "hitch.h"

/* How many frames a driver lets the program run ahead of the GPU. */
#define QUEUED_FRAMES 3

/* One window's latest frames, in rings that are indexed by frame_count. */
struct history {
   uint64_t frame_count;
   double recent_ns[RECENT_FRAMES][CAUSE_COUNT];
   double recent_work_ns[RECENT_FRAMES]; /* GPU time */
   double overrun_ns[QUEUED_FRAMES];     /* GPU work left over at the swap */
   struct recent_clues clues;
};

struct cause_finder {
   const struct profile *profile;
   const struct totals *totals;
   const struct evidence *evidence;

   /* The frame whose rows are being added. */
   int64_t frame;
   bool has_rows;
   uint64_t draw_count;
   double work_ns;      /* the draws' GPU time, less measuring_ns */
   double measuring_ns; /* the GPU time that measuring each draw added */
   double bottleneck_ns[BOTTLENECK_COUNT];
   struct candidates candidates;

   GHashTable *histories;   /* by window */
   struct history *history; /* of the current frame's window */
};

void cause_finder_init(struct cause_finder *finder, const struct totals *totals,
                       const struct evidence *evidence);
void cause_finder_clear(struct cause_finder *finder);

/* The row must not be a queue's, and must have its ids and bottleneck set. */
void cause_finder_add_row(struct cause_finder *finder, const struct row *row);

/* Sets the frame's cause, culprit, time per cause and hitch flag. */
void cause_finder_end_frame(struct cause_finder *finder, struct frame *frame);
