/* SPDX-License-Identifier: MIT */

/*
 * Divides a frame's calls into render passes and draws. For each call that
 * gives the GPU work, a hook calls work_tracker_prepare(),
 * work_tracker_start(), the real function, and work_tracker_end(). The layer
 * must be free to call GL (context_is_idle()) in all three. Between prepare and
 * start, --explain may repeat the draw to find out why it is slow.
 *
 * A "plain" draw takes a fast path instead, on which it is only counted and
 * timed on the CPU. A draw is plain if it follows another draw, its shader
 * program has drawn before, and the frame is measured only as a whole (--per
 * frame) or not at all.
 */

#pragma once

#include "call_time.h"
#include "context.h"

void work_tracker_prepare(struct context *context, const struct work *work);
void work_tracker_start(struct context *context);
void work_tracker_end(struct context *context);

/* These two support the fast path for "plain" draws, which get no GPU queries
 * of their own and are only counted and timed on the CPU.
 * work_tracker_check_plain() returns whether a draw may take that path: no
 * other context has ended the frame, and the shader program has drawn before.
 * work_tracker_end_long_plain() ends a plain draw whose time must be examined
 * in full, to see whether it compiled shaders or waited for the GPU.
 */
bool work_tracker_check_plain(struct context *context, enum work_kind kind);
void work_tracker_end_long_plain(struct context *context,
                                 const struct work *work);

static inline bool
work_is_counted_draw(enum work_kind kind)
{
   return kind == WORK_ARRAYS || kind == WORK_ELEMENTS;
}

/* Tries to start a draw on the fast path, on which the draw gets no GPU queries
 * of its own, and is only counted and timed on the CPU. Returns false, having
 * done nothing, if the caller must use work_tracker_prepare() instead.
 */
static inline bool
work_tracker_start_plain(struct context *context, enum work_kind kind)
{
   if (!work_is_counted_draw(kind) || !context->allows_plain_draws)
      return false;

   /* work_tracker_check_plain() checks that the shader program has drawn
    * before, and that no other context's swap has ended the frame. Skip it if
    * neither can have changed since the previous draw: the cached shader
    * program is still valid, and the frame is one that only this context's own
    * swap ends (is_taken).
    */
   const bool is_unchanged =
      context->frame.is_taken && (context->known.parts & KNOWN_PROGRAM);
   if ((!is_unchanged && !work_tracker_check_plain(context, kind)) ||
       !call_time_try_begin_work())
      return false;

   context->frame.draw_count += context->frame.is_measured;
   if (row_queue_current(&context->rows))
      context->rows.open->row.draw_count++;
   return true;
}

static inline __attribute__((always_inline)) void
work_tracker_end_plain(struct context *context, const struct work *work)
{
   struct lap lap;
   if (thread_time_try_short_lap(&lap)) {
      thread_time_sums()->ns[SPOOL_IN_DRAW] += lap.ns;
      thread_time_sums()->calls[SPOOL_IN_DRAW]++;
      context->frame.last_work_ns = lap.end_ns;
   } else {
      work_tracker_end_long_plain(context, work);
   }
}
