/* SPDX-License-Identifier: MIT */

/*
 * One context's part of a frame, and the frame's number.
 *
 * Each swap ends one frame with a number of its own. A context that swaps takes
 * that number when it starts to draw; one that does not, a loader or a widget's
 * context, adds its work to the frame that is under way.
 */

#pragma once

#include "session.h"

struct frame {
   bool is_open;
   bool is_measured;
   bool is_taken; /* its number is ours: a swap of ours will end it */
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

/* Whether the program has gone on to another frame without this context. */
bool frame_is_stale(const struct frame *frame,
                    const struct spool_session *session);

/* The calling thread has ended the frame. */
void frame_note_swap(const struct frame *frame, uint64_t time_ns);
