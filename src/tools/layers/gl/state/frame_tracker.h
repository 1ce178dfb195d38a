/* SPDX-License-Identifier: MIT */

/* Cuts a context's calls into frames. */

#pragma once

#include "context.h"

/* Before any work: opens the frame that it belongs to. */
void frame_tracker_enter(struct context *context, uint64_t time_ns);

/* Begins the frame's row, if the frame is measured whole and has none yet. */
void frame_tracker_begin_whole(struct context *context);

/* Around a call that may end a frame. Both do nothing if it does not, and the
 * first then returns no context. A drawable of 0 stands for the current one.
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

/* Ends a frame that no swap will end. */
void frame_tracker_end_last_frame(struct context *context);

/* Whether any row has yet to be written. */
bool frame_tracker_has_rows(const struct context *context);
