/* SPDX-License-Identifier: MIT */

/* Keeps the times of a window's latest frames, which show what is usual for
 * that window. */

#pragma once

#include "hitch.h"
#include "recent_clues.h"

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

/* Returns the median time that the recent frames spent on `cause`, an enum
 * cause such as CAUSE_GPU. If `cause` is CAUSE_COUNT, it returns the median of
 * the frames' whole times. */
double history_median(const struct history *history, unsigned cause);

/* Whether a frame that takes `net_ns`, without the profiler's overhead, is much
 * slower than the recent frames. */
bool history_is_hitch(const struct history *history, double net_ns);
