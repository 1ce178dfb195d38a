/* SPDX-License-Identifier: MIT */

#include "frame_tracker.h"

#include <stdio.h>
#include <unistd.h>

#include "call_time.h"
#include "capture/clock.h"
#include "culprits.h"
#include "draw_kinds.h"
#include "objects.h"
#include "trace.h"

/* A frame with more rows than this is collected as it goes. */
#define ROWS_BETWEEN_POLLS 2048

/* No display holds a replay back, so we do: it would queue rows without bound.
 */
#define MAX_REPLAY_QUEUE     8192
#define REPLAY_WAIT_LIMIT_NS (30 * NS_PER_S)

static _Thread_local uint64_t thread_swaps;
static _Thread_local uint64_t thread_frame_start_ns; /* 0 before any work */

void
frame_tracker_collect(struct context *context, size_t spared)
{
   if (context->rows.length <= spared || !context_is_idle(context))
      return;

   /* With a buffer bound here, our results would land in it. */
   const struct gl_api *gl = &context->gl;
   const GLuint query_buffer = context->query_names && gl->has_query_buffer
                                  ? gl_integer(gl, GL_QUERY_BUFFER_BINDING)
                                  : 0;
   if (query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, 0);
   row_queue_collect(&context->rows, spared);
   if (query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, query_buffer);
}

static void
hold_back_replay(struct context *context)
{
   const uint64_t deadline_ns = now_ns() + REPLAY_WAIT_LIMIT_NS;
   for (;;) {
      frame_tracker_collect(context, MAX_REPLAY_QUEUE / 2);
      if (context->rows.length <= MAX_REPLAY_QUEUE * 3 / 4 ||
          now_ns() > deadline_ns)
         return;
      usleep(100);
   }
}

static void
push_row(struct context *context, struct sample *sample)
{
   row_queue_push(&context->rows, sample);
   if (++context->frame.row_count % ROWS_BETWEEN_POLLS == 0)
      frame_tracker_collect(context, ROWS_BETWEEN_POLLS);

   /* Equal, not greater: once that wait has run out, there is no second. */
   if (context->session->options.is_replay && context_is_idle(context) &&
       context->rows.length == MAX_REPLAY_QUEUE)
      hold_back_replay(context);
}

/* Stops the providers. Returns the row, not yet in the queue, or NULL. */
static struct sample *
close_row(struct context *context)
{
   struct sample *sample = row_queue_current(&context->rows);
   if (!sample)
      return NULL;
   if (!context_is_idle(context) && !context->is_lost)
      return row_queue_abandon(&context->rows, SPOOL_OPEN_PRIMITIVE);

   if (sample->row.level != SPOOL_DRAW)
      call_time_release_vertices(context);
   row_queue_end(&context->rows);
   return sample;
}

/* Ends the open pass or draw. */
static void
end_row(struct context *context, uint64_t end_ns)
{
   struct sample *sample = close_row(context);
   if (sample) {
      sample->row.cpu_ns = end_ns - sample->row.start_ns;
      push_row(context, sample);
   }
}

static struct sample *
new_row(struct context *context, enum spool_level level)
{
   struct sample *sample =
      row_queue_new(&context->rows, level, context->frame.number);
   context->frame.lost_rows |= !sample;
   return sample;
}

static void
begin_frame(struct context *context, uint64_t time_ns)
{
   struct spool_session *session = context->session;
   const struct spool_options *options = &session->options;
   const uint64_t number =
      context->swaps ? session_take_frame(session, session->frames_ended)
                     : session->frames_ended;
   const bool is_in_between =
      options->every > 1 && (number - options->first_frame) % options->every;

   struct frame *frame = &context->frame;
   *frame = (struct frame){
      .is_open = true,
      .is_measured = session_wants_frame(session, number),
      .is_taken = context->swaps,
      .restarted_time = !thread_frame_start_ns,
      .level = is_in_between ? SPOOL_FRAME : options->level,
      .number = number,
      .start_ns = time_ns,
      .last_work_ns = time_ns,
      .thread_swaps = thread_swaps,
   };
   session->open_frames += frame->is_measured;

   /* What comes before the first draw is loading, and belongs to no frame. */
   if (frame->restarted_time) {
      thread_frame_start_ns = time_ns;
      culprits_restart();
   }
}

/* Returns the frame's row, not yet in the queue; NULL if it has none. */
static struct sample *
close_frame(struct context *context, uint64_t start_ns, uint64_t end_ns)
{
   struct frame *frame = &context->frame;
   frame->is_open = false;
   if (!frame->is_measured)
      return NULL;

   struct sample *sample = NULL;
   if (frame->level == SPOOL_FRAME)
      sample = close_row(context);
   else
      end_row(context, frame->last_work_ns);

   if (!sample && (sample = new_row(context, SPOOL_FRAME))) {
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
      push_row(context, frame_row);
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

   /* A program that never swaps has one frame, and that has times too. */
   if (!frame->restarted_time || context != current_context ||
       frame->start_ns != thread_frame_start_ns ||
       context->session->frames_ended > frame->number) {
      end_unswapped_frame(context);
      return;
   }

   struct sample *frame_row =
      close_frame(context, frame->start_ns, thread_time_leave_program());
   if (frame_row)
      culprits_attach(context, frame_row);
   push_frame(context, frame_row);
   thread_frame_start_ns = 0;
}

/* Whether the program has gone on to another frame without this context. */
static bool
frame_is_stale(const struct context *context)
{
   const struct frame *frame = &context->frame;
   if (frame->is_taken)
      return thread_swaps != frame->thread_swaps &&
             context->session->frames_ended > frame->number + 1;

   /* A program that never swaps can still be captured in part. */
   const struct spool_session *session = context->session;
   return frame->number != session->frames_ended ||
          (!session->frames_ended &&
           frame->is_measured != session_wants_frame(session, 0));
}

static void
enter_frame(struct context *context, uint64_t time_ns)
{
   struct frame *frame = &context->frame;
   if (frame->is_open && frame_is_stale(context)) {
      context->swaps = false;
      end_unswapped_frame(context);
      frame_tracker_collect(context, frame->row_count);
   }
   if (!frame->is_open)
      begin_frame(context, time_ns);
}

static void
begin_row(struct context *context, struct sample *sample)
{
   /* Nothing is held back after a draw's row. */
   if (!context->frame.row_count || sample->row.level != SPOOL_DRAW)
      call_time_release_vertices(context);
   row_queue_begin(&context->rows, sample);
}

static void
begin_whole_frame(struct context *context)
{
   if (!context->frame.is_measured || context->frame.level != SPOOL_FRAME ||
       row_queue_current(&context->rows) || context->frame.lost_rows ||
       !context_is_idle(context))
      return;

   struct sample *sample = new_row(context, SPOOL_FRAME);
   if (sample)
      begin_row(context, sample);
}

static struct sample *
describe_row(struct context *context, const struct work *work)
{
   const struct frame *frame = &context->frame;
   struct sample *sample = new_row(context, frame->level);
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

   /* A name that the call gives may be wrong, and asking would be an error. */
   if (work->framebuffer) {
      sample->row.framebuffer =
         objects_shown_name(context, GL_FRAMEBUFFER, frame->framebuffer);
   } else {
      const struct object *target =
         objects_bound_framebuffer(context, frame->framebuffer);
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

   GLuint framebuffer = 0;
   if (work->framebuffer)
      framebuffer = *work->framebuffer;
   else if (context->gl.has_framebuffers)
      framebuffer = gl_integer(&context->gl, GL_DRAW_FRAMEBUFFER_BINDING);

   if (!frame->pass_count || framebuffer != frame->framebuffer ||
       (context->drawable_changed && !framebuffer)) {
      end_row(context, frame->last_work_ns);
      frame->pass_count++;
      frame->framebuffer = framebuffer;
   }
   context->drawable_changed = false;

   struct sample *sample = row_queue_current(&context->rows);
   if (!sample)
      sample = current->sample = describe_row(context, work);

   /* A pass goes by its first program. */
   if (sample && !sample->row.program && current->program->name) {
      sample->row.program = current->program->shown_name;
      sample->row.program_key = current->program->key;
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

void
frame_tracker_prepare_work(struct context *context, const struct work *work)
{
   enter_frame(context, thread_time_leave_program());

   struct open_work *current = &context->current;
   *current = (struct open_work){
      .is_open = true,
      .work = *work,
      .program = objects_current_program(context, work->kind),
      .named_vertices = count_named_vertices(work),
   };
   current->may_compile = work->kind != WORK_PIXELS &&
                          objects_first_draw(context, current->program);

   if (context->frame.is_measured && context->frame.level != SPOOL_FRAME)
      place_in_pass(context, work);
}

void
frame_tracker_start_work(struct context *context)
{
   struct frame *frame = &context->frame;
   if (!frame->is_measured)
      return;

   struct sample *fresh = context->current.sample;
   const bool begins_row = fresh || !frame->draw_count;
   if (fresh)
      begin_row(context, fresh);
   else
      begin_whole_frame(context);

   frame->draw_count++;
   struct sample *sample = row_queue_current(&context->rows);
   if (sample)
      sample->row.draw_count++;
   row_queue_before_work(&context->rows, &context->current.work);

   /* Within a row we do next to nothing, which is not worth a clock's reading.
    */
   const uint64_t start_ns = begins_row ? thread_time_leave_profiler() : 0;
   if (fresh)
      fresh->row.start_ns = start_ns;
}

void
frame_tracker_end_work(struct context *context)
{
   struct frame *frame = &context->frame;
   context->current.is_open = false;
   frame->last_work_ns = call_time_end_work(context);
   if (!frame->is_measured)
      return;

   row_queue_after_work(&context->rows, &context->current.work);
   if (frame->is_open && frame->level == SPOOL_DRAW) {
      end_row(context, frame->last_work_ns);
      thread_time_leave_profiler();
   }
}

void
frame_tracker_pause(struct context *context)
{
   if (!context || !context_is_idle(context) ||
       !row_queue_current(&context->rows))
      return;

   call_time_release_vertices(context);
   row_queue_pause(&context->rows);
}

/* At a context's first swap, the frame that it has followed becomes its own. */
static void
take_frame(struct context *context, uint64_t time_ns)
{
   struct spool_session *session = context->session;
   struct frame *frame = &context->frame;
   context->swaps = true;
   if (frame->is_open && !frame->is_taken) {
      const uint64_t number =
         session_take_frame(session, session->frames_ended);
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
frame_tracker_before_swap(enum spool_frame_end call)
{
   const uint64_t call_number = call == SPOOL_END_SWAP
                                   ? TRACE_NUMBER(TRACE_LIST_SWAPS, false)
                                   : SPOOL_NO_CALL_NUMBER;
   struct context *context = current_context;
   if (!context || context->session->options.frame_end != call)
      return (struct swap){0};

   const uint64_t time_ns = thread_time_leave_program();
   take_frame(context, time_ns);
   if (!thread_frame_start_ns) {
      thread_frame_start_ns = time_ns;
      culprits_restart();
   }

   /* A frame without work has values too. */
   begin_whole_frame(context);
   const struct swap swap = {
      .context = context,
      .frame_row = close_frame(context, thread_frame_start_ns, time_ns),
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
   if (frame_row) {
      frame_row->row.frame_ns = lap.end_ns - thread_frame_start_ns;
      frame_row->row.call_number = swap->call_number;
      culprits_attach(context, frame_row);
   }
   thread_frame_start_ns = lap.end_ns;
   thread_swaps++;
   culprits_restart();

   push_frame(context, frame_row);
   session_end_frame(context->session, context->frame.number);

   /* On llvmpipe the timer has flushed every row already. */
   const bool spares_frame = frame_row && !context->gl.is_llvmpipe;
   if (context->is_lost)
      row_queue_collect(&context->rows, 0);
   else
      frame_tracker_collect(context,
                            spares_frame ? context->frame.row_count : 0);
   thread_time_leave_profiler();
}

bool
frame_tracker_has_rows(const struct context *context)
{
   return context->rows.length ||
          (context->frame.is_open && context->frame.is_measured);
}

void
frame_tracker_push_group(struct context *context, const char *name,
                         size_t length)
{
   if (context->group_depth++ >= MAX_GROUP_DEPTH)
      return;

   const size_t start = strlen(context->group_path);
   context->group_starts[context->group_depth - 1] = start;
   snprintf(context->group_path + start, sizeof(context->group_path) - start,
            "%s%.*s", start ? "/" : "", (int)length, name);
   text_replace(&context->group, text_new(context->group_path));
}

void
frame_tracker_pop_group(struct context *context)
{
   if (!context->group_depth || --context->group_depth >= MAX_GROUP_DEPTH)
      return;

   context->group_path[context->group_starts[context->group_depth]] = '\0';
   text_replace(&context->group, text_new(context->group_path));
}
