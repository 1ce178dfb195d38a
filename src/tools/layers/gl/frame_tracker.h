/* SPDX-License-Identifier: MIT */

/*
 * Cuts a context's calls into frames, passes and draws.
 *
 * Each swap ends one frame with a number of its own. A context that swaps takes
 * that number when it starts to draw; one that does not, a loader or a widget's
 * context, adds its work to the frame that is under way.
 */

#pragma once

#include "context.h"

/* A call's way: prepare, start, the call itself, end. The context is idle at
 * each. Between the first two, the draw may be repeated for an experiment.
 */
void frame_tracker_prepare_work(struct context *context,
                                const struct work *work);
void frame_tracker_start_work(struct context *context);
void frame_tracker_end_work(struct context *context);

/* Around a call that may end a frame. Both do nothing if it does not, and the
 * first then returns no context.
 */
struct swap {
   struct context *context;
   struct sample *frame_row;
   uint64_t call_number;
};
struct swap frame_tracker_before_swap(enum spool_frame_end call);
void frame_tracker_after_swap(const struct swap *swap);

/* The program flushes, waits or turns to something else. */
void frame_tracker_pause(struct context *context);

/* Writes the rows that are ready, but for the newest `spared`. */
void frame_tracker_collect(struct context *context, size_t spared);

/* Ends a frame that no swap will end. */
void frame_tracker_end_last_frame(struct context *context);

/* Whether any row has yet to be written. */
bool frame_tracker_has_rows(const struct context *context);

void frame_tracker_push_group(struct context *context, const char *name,
                              size_t length);
void frame_tracker_pop_group(struct context *context);
