/* SPDX-License-Identifier: MIT */

/*
 * Determines when each frame began, and how its time was spent. For that, each
 * thread keeps totals of its time in each activity, such as drawing or waiting.
 *
 * A frame lasts from one swap of its window to the next. But a thread restarts
 * its totals at every swap of any window, so that no time is counted twice. The
 * time between the window's previous swap and the thread's previous swap is
 * recorded as spent on other windows:
 *
 *    thread    | draw A  swap A | draw B  swap B | draw A  swap A |
 *    frame of A                 | other windows  | its own time   |
 *
 * When a context moves to another thread, the totals move with it.
 */

#pragma once

#include <time.h>

#include "culprits.h"

/* How a thread has spent the current frame so far: its time in each activity,
 * such as drawing or waiting, and its longest API calls. When the thread
 * releases a context, this is saved with the context, so that the next thread
 * to bind the context can continue the same frame. All zeros means that nothing
 * is saved.
 */
struct frame_clock {
   /* A unique number for the thread that released the context, or 0 while the
    * context is current.
    */
   uint64_t thread;

   uint64_t start_ns;
   uint64_t left_ns;

   /* The releasing thread's CPU time at left_ns, when it released the context.
    */
   uint64_t cpu_ns;

   clockid_t cpu_clock;
   struct spool_times sums;
   struct culprits culprits;
};

/* Returns when the calling thread's current frame began, or 0 if the thread has
 * not drawn yet.
 */
uint64_t frame_clock_start_ns(void);

/* Starts timing the calling thread's frames at "time_ns", and returns true.
 * Returns false, and does nothing, if they are being timed already. Call this
 * at each frame's first draw. The time before the thread's very first draw then
 * counts as loading, and belongs to no frame.
 */
bool frame_clock_start(uint64_t time_ns);
void frame_clock_stop(void);

/* Call frame_clock_leave() when the thread releases a context, and
 * frame_clock_enter() when it makes one current. If the context has changed
 * threads, the new thread takes over the old one's totals of how the frame's
 * time was spent. Pass false as "ends_frames" for a context that never swaps. A
 * thread that is already timing a frame then keeps its own totals.
 */
void frame_clock_leave(struct frame_clock *clock);
void frame_clock_enter(struct frame_clock *clock, bool ends_frames);

/* Call this after swapping the window. It fills in the times of "frame_row",
 * which is the measurement of the whole frame or NULL, and starts the next
 * frame.
 */
void frame_clock_end_frame(uintptr_t window, uint64_t end_ns,
                           struct row_queue *queue, struct sample *frame_row,
                           culprit_namer *name);
