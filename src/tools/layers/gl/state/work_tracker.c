/* SPDX-License-Identifier: MIT */

#include "work_tracker.h"

#include "capture/clock.h"
#include "call_time.h"
#include "draw_kinds.h"
#include "frame_tracker.h"
#include "objects.h"
#include "rows.h"

/* A draw that starts within this time of the previous one is taken to follow it
 * directly, so it may reuse that draw's end timestamp and the cached GL state.
 * The program can have done little in between except set state.
 */
#define CLOSE_FOLLOWING_NS (20 * NS_PER_US)

static struct sample *
describe_row(struct context *context, const struct work *work)
{
   const struct frame *frame = &context->frame;
   struct sample *sample = rows_new(context, frame->level);
   if (!sample)
      return NULL;

   sample->row.pass = frame->pass_count - 1;
   sample->row.draw = frame->draw_count;
   sample->row.call_number = work->call_number;
   sample->group = text_ref(context->group);
   if (frame->level == SPOOL_DRAW) {
      sample->call = work->call;
      sample->row.named_vertices = context->current.named_vertices;
   }

   /* If the call takes its framebuffer as an argument instead of using the
    * bound one, do not query that framebuffer's debug label. The argument may
    * be invalid, and the query would then cause a GL error.
    */
   if (work->framebuffer) {
      sample->row.framebuffer =
         objects_shown_name(context, GL_FRAMEBUFFER, context->framebuffer);
   } else {
      const struct object *target =
         objects_bound_framebuffer(context, context->framebuffer);
      sample->row.framebuffer = target->shown_name;
      sample->framebuffer_label = text_ref(target->label);
   }
   return sample;
}

static void
place_in_pass(struct context *context, const struct work *work)
{
   struct frame *frame = &context->frame;
   struct open_work *current = &context->current;

   const GLuint framebuffer =
      work->framebuffer ? *work->framebuffer
                        : known_framebuffer(&context->known, &context->gl);

   if (!frame->pass_count || framebuffer != context->framebuffer ||
       (context->drawable_changed && !framebuffer)) {
      rows_end(context, frame->last_work_ns);
      frame->pass_count++;
      context->framebuffer = framebuffer;
   }
   context->drawable_changed = false;

   struct sample *sample = row_queue_current(&context->rows);
   if (!sample)
      sample = current->sample = describe_row(context, work);

   /* Label the measurement with this draw's shader program, unless it already
    * has one. The measurement of a render pass thus gets the first shader
    * program that the pass uses.
    */
   if (sample && !sample->row.program && current->program->name) {
      sample->row.program = current->program->shown_name;
      sample->row.program_key = current->program->linked.key;
      sample->label = text_ref(current->program->label);
   }
   if (sample && frame->level == SPOOL_DRAW)
      draw_kinds_visit(context, sample);
}

static uint32_t
count_named_vertices(const struct work *work)
{
   double vertices = 0;
   for (GLsizei i = 0; work->counts && i < work->draws; i++) {
      if (work->counts[i] > 0 && work->instances > 0)
         vertices += (double)work->counts[i] * work->instances;
   }
   return vertices < UINT32_MAX ? (uint32_t)vertices : UINT32_MAX;
}

static void
open_work(struct context *context, const struct work *work,
          bool follows_closely)
{
   struct open_work *current = &context->current;
   current->is_open = true;
   current->follows_closely = follows_closely;
   current->work = *work;
   current->program = objects_current_program(context, work->kind);
   current->named_vertices = count_named_vertices(work);
   current->sample = NULL;
   current->may_compile = work->kind != WORK_PIXELS &&
                          objects_first_draw(context, current->program);
}

void
work_tracker_prepare(struct context *context, const struct work *work)
{
   const uint64_t time_ns = call_time_begin_work();
   frame_tracker_enter(context, time_ns);

   const bool is_close =
      time_ns - context->frame.last_work_ns < CLOSE_FOLLOWING_NS;
   if (!is_close)
      known_state_forget(&context->known, KNOWN_ALL);
   open_work(context, work,
             is_close && context->draw_came_last && !context->frame.lost_rows);

   if (context->frame.is_measured && context->frame.level != SPOOL_FRAME)
      place_in_pass(context, work);
}

void
work_tracker_start(struct context *context)
{
   struct frame *frame = &context->frame;
   if (!frame->is_measured)
      return;

   struct sample *fresh = context->current.sample;
   const bool begins_row = fresh || !frame->draw_count;
   if (fresh)
      rows_begin(context, fresh);
   else
      frame_tracker_begin_whole(context);

   frame->draw_count++;
   struct sample *sample = row_queue_current(&context->rows);
   if (sample)
      sample->row.draw_count++;
   row_queue_before_work(&context->rows, &context->current.work);

   /* If this draw started a measurement, count the time that the layer has just
    * spent as the profiler's overhead. Otherwise that time is so short that it
    * is not worth reading the clock.
    */
   const uint64_t start_ns = begins_row ? thread_time_leave_profiler() : 0;
   if (fresh)
      fresh->row.start_ns = start_ns;
}

void
work_tracker_end(struct context *context)
{
   struct frame *frame = &context->frame;
   context->current.is_open = false;
   frame->last_work_ns = call_time_end_work(context);

   /* Invalidate the layer's cache of GL state after anything but an ordinary
    * glDrawArrays*() or glDrawElements*() call. Some of the other calls run a
    * display list or a GL_NV_command_list list, which can change any state.
    */
   const bool is_counted = work_is_counted_draw(context->current.work.kind);
   if (!is_counted)
      known_state_forget(&context->known, KNOWN_ALL);
   context->allows_plain_draws =
      is_counted && frame->is_open && !context->gl.is_software &&
      (!frame->is_measured ||
       (frame->level == SPOOL_FRAME && !context->counts_each_call));
   if (!frame->is_measured)
      return;

   row_queue_after_work(&context->rows, &context->current.work);
   if (frame->is_open && frame->level == SPOOL_DRAW) {
      rows_end(context, frame->last_work_ns);
      context->draw_came_last = true;
      thread_time_leave_profiler();
   }
}

bool
work_tracker_check_plain(struct context *context, enum work_kind kind)
{
   return !frame_is_stale(&context->frame, context->session) &&
          objects_current_program(context, kind)->linked.has_drawn;
}

void
work_tracker_end_long_plain(struct context *context, const struct work *work)
{
   open_work(context, work, false);
   work_tracker_end(context);
}
