/* SPDX-License-Identifier: MIT */

/* Divides each frame's time among causes, such as `compile` or `gpu`, and picks
 * the frame's main cause. The profiler has measured how long the render thread
 * spent in each activity, such as drawing or waiting. The GPU's time tells what
 * the waits were for, and the stack samples explain the time between the API
 * calls. docs/profiling.md lists the causes. */

#pragma once

#include "culprit.h"
#include "hitch.h"

/* How many frames a driver lets the program run ahead of the GPU. */
#define QUEUED_FRAMES 3

/* The times of one window's latest frames. Each array is a ring, indexed by
 * frame_count modulo its length. */
struct history {
   uint64_t frame_count;
   double recent_ns[RECENT_FRAMES][CAUSE_COUNT];
   double recent_work_ns[RECENT_FRAMES]; /* each frame's GPU time */
   /* The time by which each frame's GPU work exceeded the frame's own length.
    * That work spills into the next frames, and can explain their waits. */
   double overrun_ns[QUEUED_FRAMES];
   struct recent_clues clues;
};

struct cause_finder {
   const struct profile *profile;
   const struct totals *totals;
   const struct evidence *evidence;

   /* The members from here to `candidates` describe the current frame, whose
    * measured draws or passes are being given to cause_finder_add_row(). */
   int64_t frame;
   bool has_rows;
   uint64_t draw_count;
   double work_ns;      /* the draws' GPU time, minus measuring_ns */
   double measuring_ns; /* the GPU time that measuring each draw added */
   double bottleneck_ns[BOTTLENECK_COUNT];
   struct candidates candidates;

   /* maps each window's number to its struct history */
   GHashTable *histories;
   struct history *history; /* the history of the current frame's window */
};

void cause_finder_init(struct cause_finder *finder, const struct totals *totals,
                       const struct evidence *evidence);
void cause_finder_clear(struct cause_finder *finder);

/* Records the GPU time of a measured draw, pass or whole frame, so that
 * cause_finder_end_frame() can tell whether the GPU limited that frame's speed.
 * `row` must not be a compute queue's command, and row->ids and row->bottleneck
 * must be set. */
void cause_finder_add_row(struct cause_finder *finder, const struct row *row);

/* Divides the frame's time among causes such as `compile` or `gpu`. Sets the
 * frame's main cause, the call or function to blame, and whether it is a hitch
 * (much slower than recent frames). */
void cause_finder_end_frame(struct cause_finder *finder, struct frame *frame);
