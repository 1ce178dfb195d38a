/* SPDX-License-Identifier: MIT */

/* Divides a context's GL calls into frames: opens a frame at its first draw,
 * and ends it and queues its measurement at the swap.
 */

#pragma once

#include "context.h"

/* Call this before each GL call that gives the GPU work. If the context has no
 * frame in progress, or other contexts have moved on to a later frame, it
 * begins a new frame at "time_ns".
 */
void frame_tracker_enter(struct context *context, uint64_t time_ns);

/* If the current frame is to get one measurement for all its work (--per
 * frame), and not one for each draw or render pass, starts that measurement.
 * Does nothing if it has already started.
 */
void frame_tracker_begin_whole(struct context *context);

/* What frame_tracker_before_swap() passes to frame_tracker_after_swap().
 * "context" is NULL if the call between them does not end a frame.
 */
struct swap {
   struct context *context;
   struct sample *frame_row;
   uintptr_t window;
   uint64_t call_number;
};
/* Call these two before and after a buffer swap, glFinish() or glFlush();
 * "call" says which. The user chooses which of those three ends a frame. If
 * "call" is the chosen one, these functions end the current frame and queue its
 * measurement to be written. Otherwise they do nothing. "drawable" is the
 * window or surface being swapped, or 0 for the current one. "call_number" is
 * the call's number in the apitrace file, if one is being replayed.
 */
struct swap frame_tracker_before_swap(enum spool_frame_end call,
                                      uintptr_t drawable, uint64_t call_number);
void frame_tracker_after_swap(const struct swap *swap);

/* Ends the current frame without a swap, because the context is going away. */
void frame_tracker_end_last_frame(struct context *context);

/* Whether any of the context's measurements has yet to be written to the output
 * file.
 */
bool frame_tracker_has_rows(const struct context *context);
