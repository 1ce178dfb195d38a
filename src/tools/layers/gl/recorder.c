/* SPDX-License-Identifier: MIT */

#include "recorder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "provider.h"
#include "samples.h"

/* A frame with more rows than this is collected as it goes. */
#define ROWS_BETWEEN_POLLS 2048

/* No display holds a replay back, so it would queue rows without bound. */
#define MAX_REPLAY_QUEUE 4096

static uint64_t
now_ns(void)
{
   struct timespec time;
   clock_gettime(CLOCK_MONOTONIC, &time);
   return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

struct context *
recorder_create(gl_loader *load)
{
   struct context *context = calloc(1, sizeof(*context));
   if (!context) {
      session_get()->error = ENOMEM;
      return NULL;
   }
   context->session = session_get();
   if (!gl_api_load(&context->gl, load) || !samples_init(context)) {
      free(context);
      return NULL;
   }

   const struct spool_context record = {
      .first_frame = context->session->frames_ended,
      .process_id = getpid(),
      .api = context->gl.is_gles ? SPOOL_API_GLES : SPOOL_API_GL,
      .is_software = context->gl.is_llvmpipe,
   };
   writer_init(&context->writer, "", context->session->context_count++);
   writer_append(
      &context->writer,
      &(struct record_parts){SPOOL_CONTEXT,
                             &record,
                             sizeof(record),
                             context->provider_of,
                             context->session->metric_count,
                             {context->gl.renderer, context->gl.version}});
   return context;
}

void
recorder_destroy(struct context *context)
{
   samples_free(context);
   writer_close(&context->writer);
   free(context->capture);
   free(context);
}

static char *
copy_text(const char *text)
{
   return text[0] ? strdup(text) : NULL;
}

static char *
object_label(const struct gl_api *gl, GLenum type, GLuint name)
{
   if (!gl->has_debug || !name)
      return NULL;
   char label[SPOOL_MAX_TEXT_B];
   label[0] = '\0';
   gl->GetObjectLabel(type, name, sizeof(label), NULL, label);
   return copy_text(label);
}

/* With separate programs, that of the last stage. */
static GLuint
program_of(const struct gl_api *gl, const struct work *work)
{
   if (work->kind == WORK_PIXELS || !gl->has_programs)
      return 0;

   GLint program = gl_integer(gl, GL_CURRENT_PROGRAM);
   const GLuint pipeline = !program && gl->has_pipelines
                              ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING)
                              : 0;
   if (!pipeline)
      return program;

   const bool is_compute = work->kind == WORK_DISPATCH && gl->has_compute;
   gl->GetProgramPipelineiv(
      pipeline, is_compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, &program);
   if (!program && !is_compute)
      gl->GetProgramPipelineiv(pipeline, GL_VERTEX_SHADER, &program);
   return program;
}

static void
end_row(struct context *context)
{
   struct sample *sample = context->open;
   if (!sample)
      return;

   sample->row.cpu_ns = now_ns() - sample->row.start_ns;
   samples_end(context);
   samples_enqueue(context, sample);
   if (++context->frame.row_count % ROWS_BETWEEN_POLLS == 0)
      samples_collect(context, ROWS_BETWEEN_POLLS);
   if (context->session->options.is_replay &&
       context->queue_length > MAX_REPLAY_QUEUE)
      samples_drain(context, MAX_REPLAY_QUEUE / 2);
}

static void
begin_frame(struct context *context)
{
   struct spool_session *session = context->session;
   const uint64_t number = session->frames_ended;

   context->frame = (struct frame){
      .is_open = true,
      .is_measured = number >= session->options.first_frame &&
                     number <= session->options.last_frame && !session->error,
      .number = number,
      .start_ns = context->last_swap_ns ? context->last_swap_ns : now_ns(),
   };
   session->open_frames += context->frame.is_measured;

   if (context->frame.is_measured && session->options.level == SPOOL_FRAME) {
      struct sample *sample = samples_new(context, SPOOL_FRAME);
      if (sample)
         samples_begin(context, sample);
   }
}

/* Returns the frame's row, not yet in the queue; NULL if it has none. */
static struct sample *
end_frame(struct context *context, uint64_t end_ns)
{
   struct frame *frame = &context->frame;
   frame->is_open = false;
   if (!frame->is_measured)
      return NULL;

   struct sample *sample = context->open;
   if (context->session->options.level != SPOOL_FRAME) {
      end_row(context);
      sample = samples_new(context, SPOOL_FRAME);
   } else if (sample) {
      samples_end(context);
   }

   if (sample) {
      sample->row.start_ns = frame->start_ns;
      sample->row.cpu_ns = end_ns - frame->start_ns;
      sample->row.draw_count = frame->draw_count;
   }
   return sample;
}

static void
enqueue_frame(struct context *context, struct sample *frame_row)
{
   if (frame_row)
      samples_enqueue(context, frame_row);
   context->session->open_frames -= context->frame.is_measured;
}

static void
end_unswapped_frame(struct context *context)
{
   if (context->frame.is_open)
      enqueue_frame(context, end_frame(context, context->frame.last_work_ns));
}

static void
begin_row(struct context *context, const struct work *work)
{
   const struct frame *frame = &context->frame;
   const enum spool_level level = context->session->options.level;
   struct sample *sample = samples_new(context, level);
   if (!sample)
      return;

   sample->row.pass = frame->pass_count - 1;
   sample->row.draw = frame->draw_count;
   sample->row.framebuffer = frame->framebuffer;
   sample->group = copy_text(context->group_path);
   if (level == SPOOL_DRAW)
      sample->call = work->call;

   /* A name that the call gives may be wrong, and asking would be an error. */
   if (!work->framebuffer)
      sample->framebuffer_label =
         object_label(&context->gl, GL_FRAMEBUFFER, frame->framebuffer);

   samples_begin(context, sample);
   sample->row.start_ns = now_ns();
}

static void
place_in_pass(struct context *context, const struct work *work)
{
   struct frame *frame = &context->frame;
   const struct gl_api *gl = &context->gl;

   GLint framebuffer = 0;
   if (work->framebuffer)
      framebuffer = (GLint)*work->framebuffer;
   else if (gl->has_framebuffers)
      framebuffer = gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);

   if (!frame->pass_count || framebuffer != frame->framebuffer ||
       (context->drawable_changed && !framebuffer)) {
      end_row(context);
      frame->pass_count++;
      frame->framebuffer = framebuffer;
   }
   context->drawable_changed = false;

   if (!context->open)
      begin_row(context, work);

   /* A pass goes by its first program. */
   struct sample *sample = context->open;
   if (sample && !sample->row.program) {
      sample->row.program = program_of(gl, work);
      sample->label = object_label(gl, GL_PROGRAM, sample->row.program);
   }
}

void
recorder_before_work(struct context *context, const struct work *work)
{
   struct frame *frame = &context->frame;

   /* A context that never swaps, a loader's say, follows the others' frames. */
   if (frame->is_open && !context->last_swap_ns &&
       frame->number != context->session->frames_ended) {
      end_unswapped_frame(context);
      samples_collect(context, frame->row_count + 1);
   }
   if (!frame->is_open)
      begin_frame(context);
   if (!frame->is_measured)
      return;

   if (context->session->options.level != SPOOL_FRAME)
      place_in_pass(context, work);
   frame->draw_count++;

   if (context->open) {
      context->open->row.draw_count++;
      if (context->used_providers & (1u << SPOOL_PROVIDER_CALLS))
         calls_count(context, context->open, work);
   }
}

void
recorder_after_work(struct context *context)
{
   if (!context->frame.is_measured)
      return;
   if (context->session->options.level == SPOOL_DRAW)
      end_row(context);
   context->frame.last_work_ns = now_ns();
}

struct sample *
recorder_before_swap(struct context *context)
{
   if (!context->frame.is_open)
      begin_frame(context);
   return end_frame(context, now_ns());
}

void
recorder_after_swap(struct context *context, struct sample *frame_row)
{
   context->last_swap_ns = now_ns();
   if (frame_row)
      frame_row->row.frame_ns = context->last_swap_ns - context->frame.start_ns;
   enqueue_frame(context, frame_row);
   context->session->frames_ended++;

   /* On llvmpipe the timer has flushed every row already. */
   const bool spare_frame = frame_row && !context->gl.is_llvmpipe;
   samples_collect(context, spare_frame ? context->frame.row_count + 1 : 0);
}

bool
recorder_has_rows(const struct context *context)
{
   return context->queue_length ||
          (context->frame.is_open && context->frame.is_measured);
}

void
recorder_finish(struct context *context)
{
   end_unswapped_frame(context);
   samples_drain(context, 0);
}

bool
recorder_is_past_last_frame(const struct context *context)
{
   return context->session->frames_ended > context->session->options.last_frame;
}

void
recorder_push_group(struct context *context, const char *name, size_t length)
{
   if (context->group_depth++ >= MAX_GROUP_DEPTH)
      return;

   const size_t start = strlen(context->group_path);
   context->group_starts[context->group_depth - 1] = start;
   snprintf(context->group_path + start, sizeof(context->group_path) - start,
            "%s%.*s", start ? "/" : "", (int)length, name);
}

void
recorder_pop_group(struct context *context)
{
   if (context->group_depth && --context->group_depth < MAX_GROUP_DEPTH)
      context->group_path[context->group_starts[context->group_depth]] = '\0';
}
