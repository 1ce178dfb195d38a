/* SPDX-License-Identifier: MIT */

/*
 * Sizes a planted cause so that it is the right answer on any machine.
 *
 * A fixed 40 ms of work is the largest part of a frame only where the rest is
 * quick. So a scene asks how long its cause has to last: several times as long
 * as anything else has taken in a frame, by the wall clock. A slow or busy
 * machine thus gets more of the cause.
 */

#pragma once

#include "../support/timed_loops.h"

#define OUTWEIGH_FACTOR 4

static struct {
   int frame;
   double frame_start_ms;
   double cause_start_ms;
   double longest_rest_ms;
} scale;

/* The first two frames are left out, because they create and compile things. */
static inline void
outweigh_note_rest(void)
{
   const double rest_ms = clock_ms(CLOCK_MONOTONIC) - scale.frame_start_ms;
   if (scale.frame >= 2 && rest_ms > scale.longest_rest_ms)
      scale.longest_rest_ms = rest_ms;
}

/* Returns how long the cause has to last, which is at least `least_ms`. */
static inline double
outweigh_begin_cause(double least_ms)
{
   outweigh_note_rest();
   scale.cause_start_ms = clock_ms(CLOCK_MONOTONIC);
   const double needed_ms = OUTWEIGH_FACTOR * scale.longest_rest_ms;
   return needed_ms > least_ms ? needed_ms : least_ms;
}

static inline void
outweigh_end_cause(void)
{
   scale.frame_start_ms += clock_ms(CLOCK_MONOTONIC) - scale.cause_start_ms;
}

static inline void
outweigh_end_frame(void)
{
   outweigh_note_rest();
   scale.frame++;
   scale.frame_start_ms = clock_ms(CLOCK_MONOTONIC);
}
