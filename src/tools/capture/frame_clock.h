/* SPDX-License-Identifier: MIT */

/*
 * When a frame began, and whose time it holds.
 *
 * A frame runs from one swap of its window to the next. A thread sums its time
 * up from its last swap, of any window, so no time is counted twice: what lies
 * between the two starts was spent on other windows' frames.
 *
 *    thread    | draw A  swap A | draw B  swap B | draw A  swap A |
 *    frame of A                 | other windows  | its own time   |
 *
 * A context that moves to another thread takes those sums with it.
 */

#pragma once

#include <time.h>

#include "culprits.h"

/* What a context carries while no thread has it. Zeroed, that is nothing. */
struct frame_clock {
   uint64_t thread; /* that let it go; 0 while it is current */
   uint64_t start_ns;
   uint64_t left_ns;
   uint64_t cpu_ns; /* that thread's, at left_ns */
   clockid_t cpu_clock;
   struct spool_times sums;
   struct culprits culprits;
};

/* When the thread's sums began. 0 before its first work. */
uint64_t frame_clock_start_ns(void);

/* At a frame's first work. What comes before the thread's first is loading, and
 * belongs to no frame. Returns whether this is that first.
 */
bool frame_clock_start(uint64_t time_ns);
void frame_clock_stop(void);

/* The thread lets the context go, or makes it current. One that does not end
 * frames brings its sums only to a thread that has none.
 */
void frame_clock_leave(struct frame_clock *clock);
void frame_clock_enter(struct frame_clock *clock, bool ends_frames);

/* After a swap of the window with that handle. Completes the times of the
 * frame's row, which may be NULL, and starts the next frame.
 */
void frame_clock_end_frame(uintptr_t window, uint64_t end_ns,
                           struct row_queue *queue, struct sample *frame_row,
                           culprit_namer *name);
