/* SPDX-License-Identifier: MIT */

#include "rows.h"

#include <unistd.h>

#include "capture/clock.h"
#include "capture/thread_id.h"
#include "bindings.h"

/* The layer normally reads query results at the end of a frame. In a frame with
 * many draws, it also reads them after every this many measurements.
 */
#define ROWS_BETWEEN_POLLS 2048

static void
collect_within_frame(struct context *context)
{
   /* Read the available query results after every "period" measurements. If GPU
    * time is measured on a driver other than Mesa, the period is shorter,
    * because NVIDIA's lets the program get only slightly ahead of the GPU,
    * which would go idle while the layer read many results at once. There,
    * providers/timer.c also flushes every ROWS_BETWEEN_FLUSHES draws. So by
    * skipping the newest period + 1 measurements, this polls only queries that
    * have been submitted.
    */
   const uint32_t period = context->times_rows && !context->gl.is_mesa
                              ? ROWS_BETWEEN_FLUSHES
                              : ROWS_BETWEEN_POLLS;
   if (++context->frame.row_count % period == 0)
      rows_collect(context, period + 1);
}

/* The replay of a trace is not throttled by a display, so measurements that
 * await their results could pile up without limit. When there are
 * MAX_REPLAY_QUEUE of them, the layer makes the replay wait, for at most
 * REPLAY_WAIT_LIMIT_NS.
 */
#define MAX_REPLAY_QUEUE     8192
#define REPLAY_WAIT_LIMIT_NS (30 * NS_PER_S)

void
rows_collect(struct context *context, size_t spared)
{
   if (context->rows.length <= spared || !context_is_idle(context))
      return;

   /* If a buffer is bound to GL_QUERY_BUFFER, our results would be written into
    * it, so unbind it temporarily. If that binding could not be restored, leave
    * the results unread until the program changes it.
    */
   const struct gl_api *gl = &context->gl;
   const GLuint query_buffer =
      context->query_names.entries && gl->has_query_buffer
         ? gl_integer(gl, GL_QUERY_BUFFER_BINDING)
         : 0;
   if (!query_buffer) {
      row_queue_collect(&context->rows, spared);
      return;
   }

   bindings_lock(context);
   if (bindings_can_restore(context, BIND_QUERY_BUFFER, query_buffer)) {
      gl->BindBuffer(GL_QUERY_BUFFER, 0);
      row_queue_collect(&context->rows, spared);
      gl->BindBuffer(GL_QUERY_BUFFER, query_buffer);
   }
   bindings_unlock(context);
}

static void
throttle_replay(struct context *context)
{
   const uint64_t deadline_ns = now_ns() + REPLAY_WAIT_LIMIT_NS;
   for (;;) {
      rows_collect(context, MAX_REPLAY_QUEUE / 2);
      if (context->rows.length <= MAX_REPLAY_QUEUE * 3 / 4 ||
          now_ns() > deadline_ns)
         return;
      usleep(100);
   }
}

void
rows_push(struct context *context, struct sample *sample)
{
   row_queue_push(&context->rows, sample);
   collect_within_frame(context);

   /* When an apitrace file is replayed and too many measurements are waiting
    * for results, let the GPU catch up. Test for equality and not for ">=", so
    * that if the wait times out and the queue keeps growing, the following
    * measurements do not each wait again.
    */
   if (context->session->options.is_replay && context_is_idle(context) &&
       context->rows.length == MAX_REPLAY_QUEUE)
      throttle_replay(context);
}

struct sample *
rows_new(struct context *context, enum spool_level level)
{
   struct sample *sample =
      row_queue_new(&context->rows, level, context->frame.number);
   context->frame.lost_rows |= !sample;
   if (sample)
      sample->row.thread_id = thread_id();
   return sample;
}

void
rows_begin(struct context *context, struct sample *sample)
{
   /* Make Mesa draw the vertices that it has buffered from earlier glBegin()
    * and glEnd() calls, so that they are not counted in this measurement. If
    * each draw is measured separately, this is needed only for the frame's
    * first draw, because the layer empties that buffer after every
    * immediate-mode draw.
    */
   if (!context->frame.row_count || sample->row.level != SPOOL_DRAW)
      context_release_vertices(context);
   row_queue_begin(&context->rows, sample);
}

struct sample *
rows_close(struct context *context)
{
   struct sample *sample = row_queue_current(&context->rows);
   if (!sample)
      return NULL;
   if (!context_is_idle(context) && !context->is_lost)
      return row_queue_abandon(&context->rows, SPOOL_OPEN_PRIMITIVE);

   if (sample->row.level != SPOOL_DRAW)
      context_release_vertices(context);
   row_queue_end(&context->rows);
   return sample;
}

void
rows_end(struct context *context, uint64_t end_ns)
{
   struct sample *sample = rows_close(context);
   if (sample) {
      sample->row.cpu_ns = end_ns - sample->row.start_ns;
      rows_push(context, sample);
   }
}

void
rows_pause(struct context *context)
{
   if (context)
      context_interrupt_draws(context);
   if (!context || !context_is_idle(context) ||
       !row_queue_current(&context->rows))
      return;

   context_release_vertices(context);
   row_queue_pause(&context->rows);
}
