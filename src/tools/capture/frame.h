/* SPDX-License-Identifier: MIT */

/*
 * Assigns frame numbers, and tracks the frame that one context is working on.
 *
 * Frame numbers are shared by all contexts and processes, and each swap ends
 * one frame. A context that swaps reserves its number when it starts to draw. A
 * context that never swaps, such as one that loads textures or draws a widget,
 * adds its work to the frame that is in progress.
 */

#pragma once

#include "session.h"

struct frame {
   bool is_open;
   bool is_measured;

   /* True if the context that owns this struct has reserved the frame number
    * "number", which means that its own swap will end the frame. If false, it
    * only adds work to a frame that another context will end.
    */
   bool is_taken;

   bool lost_rows;
   enum spool_level level;
   uint64_t number;
   uint64_t start_ns;
   uint64_t last_work_ns;
   uint32_t pass_count;
   uint32_t draw_count;
   uint32_t row_count;
};

void frame_begin(struct frame *frame, bool takes_number, uint64_t time_ns);

/* Returns whether other contexts have moved on to a later frame while "frame"
 * was still open. The caller must then end it, and begin a new one for any
 * further work.
 */
bool frame_is_stale(const struct frame *frame,
                    const struct spool_session *session);

/* Records that the calling thread has ended the frame with a swap. */
void frame_note_swap(const struct frame *frame, uint64_t time_ns);
