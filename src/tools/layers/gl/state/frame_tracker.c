/* SPDX-License-Identifier: MIT */

#include "frame_tracker.h"

#include "capture/workers.h"
#include "objects.h"
#include "rows.h"

static void
begin_frame(struct context *context, uint64_t time_ns)
{
   frame_begin(&context->frame, context->swaps, time_ns);
   context->restarted_time = frame_clock_start(time_ns);
   context_interrupt_draws(context);
}

/* Ends the current frame, and returns its measurement, which the caller
 * completes and then queues for writing with push_frame(). Returns NULL if the
 * frame is not measured or its measurement was lost.
 */
static struct sample *
close_frame(struct context *context, uint64_t start_ns, uint64_t end_ns)
{
   struct frame *frame = &context->frame;
   frame->is_open = false;
   context_interrupt_draws(context);
   if (!frame->is_measured)
      return NULL;

   struct sample *sample = NULL;
   if (frame->level == SPOOL_FRAME)
      sample = rows_close(context);
   else
      rows_end(context, frame->last_work_ns);

   if (!sample && (sample = rows_new(context, SPOOL_FRAME))) {
      if (frame->level == SPOOL_FRAME)
         row_queue_give_up(&context->rows, sample,
                           context->is_lost ? context->rows.failure
                                            : SPOOL_OPEN_PRIMITIVE);
      else if (context->in_primitive)
         sample_flag(sample, SPOOL_OPEN_PRIMITIVE);
   }
   if (!sample)
      return NULL;

   if (frame->lost_rows)
      sample_flag(sample, SPOOL_INCOMPLETE);
   sample->row.start_ns = start_ns;
   sample->row.cpu_ns = end_ns - start_ns;
   sample->row.draw_count = frame->draw_count;
   return sample;
}

static void
push_frame(struct context *context, struct sample *frame_row)
{
   if (frame_row)
      rows_push(context, frame_row);
   context->session->open_frames -= context->frame.is_measured;
}

static void
end_unswapped_frame(struct context *context)
{
   const struct frame *frame = &context->frame;
   push_frame(context,
              close_frame(context, frame->start_ns, frame->last_work_ns));
}

void
frame_tracker_end_last_frame(struct context *context)
{
   const struct frame *frame = &context->frame;
   if (!frame->is_open)
      return;

   /* This frame is ending without a swap. In a program that never swaps it is
    * the only frame, so it should still get the usual breakdown of CPU time by
    * activity. That comes from the calling thread's running totals, which are
    * usable only if they cover exactly this frame. If they do not, end the
    * frame without the breakdown.
    */
   if (!context->restarted_time || context != current_context ||
       frame->start_ns != frame_clock_start_ns() ||
       context->session->frames_ended > frame->number) {
      end_unswapped_frame(context);
      return;
   }

   struct sample *frame_row =
      close_frame(context, frame->start_ns, workers_leave_program());
   if (frame_row)
      culprits_attach(&context->rows, frame_row, objects_name_culprit);
   push_frame(context, frame_row);
   frame_clock_stop();
}

void
frame_tracker_enter(struct context *context, uint64_t time_ns)
{
   struct frame *frame = &context->frame;
   if (frame->is_open && frame_is_stale(frame, context->session)) {
      context->swaps = false;
      end_unswapped_frame(context);
      rows_collect(context, frame->row_count);
   }
   if (!frame->is_open)
      begin_frame(context, time_ns);
}

void
frame_tracker_begin_whole(struct context *context)
{
   if (!context->frame.is_measured || context->frame.level != SPOOL_FRAME ||
       row_queue_current(&context->rows) || context->frame.lost_rows ||
       !context_is_idle(context))
      return;

   struct sample *sample = rows_new(context, SPOOL_FRAME);
   if (sample)
      rows_begin(context, sample);
}

/* Call this at a swap. It makes sure that the context has a frame in progress,
 * and reserves a frame number for it. All contexts share one sequence of frame
 * numbers. Until a context first swaps, it reserves none, and its measurements
 * carry the number of whichever frame is in progress. So they may have to be
 * changed to the reserved number now.
 */
static void
take_frame(struct context *context, uint64_t time_ns)
{
   struct spool_session *session = context->session;
   struct frame *frame = &context->frame;
   context->swaps = true;
   if (frame->is_open && !frame->is_taken) {
      const uint64_t number = session_take_frame(session);
      const bool is_kept =
         number == frame->number ||
         (frame->is_measured == session_wants_frame(session, number) &&
          row_queue_renumber(&context->rows, frame->number, number));
      if (!is_kept) {
         end_unswapped_frame(context);
         context->swaps = false;
         begin_frame(context, time_ns);
         context->swaps = true;
      }
      frame->number = number;
      frame->is_taken = true;
   }
   if (!frame->is_open)
      begin_frame(context, time_ns);
}

struct swap
frame_tracker_before_swap(enum spool_frame_end call, uintptr_t drawable,
                          uint64_t call_number)
{
   struct context *context = current_context;
   if (!context || context->session->options.frame_end != call)
      return (struct swap){0};

   const uint64_t time_ns = workers_leave_program();
   take_frame(context, time_ns);
   frame_clock_start(time_ns);
   if (!drawable)
      drawable = context->binding.draw.id;

   /* If whole frames are being measured, the frame's first draw normally starts
    * the measurement. Start it now if there was no draw, so that an empty frame
    * also gets values.
    */
   frame_tracker_begin_whole(context);
   const struct swap swap = {
      .context = context,
      .frame_row = close_frame(context, frame_clock_start_ns(), time_ns),
      .window = drawable ? drawable : (uintptr_t)context,
      .call_number = call_number,
   };
   thread_time_leave_profiler();
   return swap;
}

void
frame_tracker_after_swap(const struct swap *swap)
{
   struct context *context = swap->context;
   if (!context)
      return;

   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_SWAP, SPOOL_IN_SWAP);
   thread_time_sums()->calls[SPOOL_IN_SWAP]++;

   struct sample *frame_row = swap->frame_row;
   if (frame_row)
      frame_row->row.call_number = swap->call_number;
   frame_clock_end_frame(swap->window, lap.end_ns, &context->rows, frame_row,
                         objects_name_culprit);

   push_frame(context, frame_row);
   frame_note_swap(&context->frame, lap.end_ns);

   /* Write out the measurements whose query results are ready. Do not poll the
    * queries of the frame that just ended, since polling can make the driver
    * flush. On llvmpipe, do poll them: the layer already flushes there after
    * every measurement (providers/timer.c), so polling causes no extra flush.
    */
   const bool spares_frame = frame_row && !context->gl.is_llvmpipe;
   if (context->is_lost)
      row_queue_collect(&context->rows, 0);
   else
      rows_collect(context, spares_frame ? context->frame.row_count : 0);
   thread_time_leave_profiler();
}

bool
frame_tracker_has_rows(const struct context *context)
{
   return context->rows.length ||
          (context->frame.is_open && context->frame.is_measured);
}
