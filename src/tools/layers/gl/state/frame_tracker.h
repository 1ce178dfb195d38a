/* SPDX-License-Identifier: MIT */

/* Divides a context's GL calls into frames: opens a frame at its first draw,
 * and ends it and queues its measurement at the swap.
 */

#pragma once

#include "context.h"

/* Call this before any GPU work. It opens the frame that the work belongs to,
 * if that is not open yet.
 */
void frame_tracker_enter(struct context *context, uint64_t time_ns);

/* If the frame is measured as a whole, and not by draw or render pass, begins
 * that measurement unless it has already begun.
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
/* Call these two before and after a swap, glFinish() or glFlush(); "call" says
 * which. If that type of call ends frames in this run, they end the current
 * frame and queue its measurement. Otherwise they do nothing. A "drawable" of 0
 * means the current one. "call_number" is the call's number in a replayed
 * trace.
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
