/* SPDX-License-Identifier: MIT */

/* Divides one frame's time among causes, such as `compile` or `gpu`. The
 * profiler has measured how long the render thread spent in each activity, such
 * as drawing or waiting. The GPU's time tells what the waits were for, and the
 * stack samples explain the time between the API calls. */

#pragma once

#include "history.h"

struct ledger_input {
   const struct profile *profile;
   const struct evidence *evidence;
   struct history *history; /* the history of the frame's window */

   uint64_t draw_count; /* the frame's draws that were measured one by one */
   double work_ns;      /* those draws' GPU time, minus measuring_ns */
   double measuring_ns; /* the GPU time that measuring each draw added */

   /* The time that the GPU needs to start any work and to report its end. */
   double round_trip_ns;
};

/* Adds the frame's time to frame->cause_ns, and notes its GPU time and stack
 * samples in input->history. */
void ledger_share_out(const struct ledger_input *input, struct frame *frame);
