/* SPDX-License-Identifier: MIT */

/* Divides a context's calls into frames. */

#pragma once

#include "context.h"

/* Call this before any GPU work. It opens the frame that the work belongs to,
 * if that is not open yet.
 */
void frame_tracker_enter(struct context *context, uint64_t time_ns);

/* If the frame is measured as a single row, begins that row unless it has
 * already begun.
 */
void frame_tracker_begin_whole(struct context *context);

/* Call the two functions below before and after a call that may end a frame. If
 * that call does not end frames in this run, they do nothing, and swap::context
 * is NULL. A "drawable" of 0 means the current one.
 */
struct swap {
   struct context *context;
   struct sample *frame_row;
   uintptr_t window;
   uint64_t call_number;
};
struct swap frame_tracker_before_swap(enum spool_frame_end call,
                                      uintptr_t drawable, uint64_t call_number);
void frame_tracker_after_swap(const struct swap *swap);

/* Ends the current frame without a swap, because the context is going away. */
void frame_tracker_end_last_frame(struct context *context);

/* Whether any row has yet to be written. */
bool frame_tracker_has_rows(const struct context *context);
