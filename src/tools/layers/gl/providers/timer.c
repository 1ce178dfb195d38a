/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that measures gpu_time with
 * GL_TIMESTAMP queries. Unlike GL_TIME_ELAPSED, these cannot conflict with the
 * program's own queries.
 *
 * The GPU may sit idle in the middle of a render pass or frame, while the
 * program waits, compiles or uses another context. To leave that time out, a
 * measurement is divided into segments of continuous work. Each segment has a
 * start and an end timestamp, and gpu_time is their sum.
 *
 * llvmpipe needs a different method. It runs a whole scene for one tile after
 * another, and takes timestamps in the last tile, so two timestamps in one
 * scene are moments apart whatever lies between them. On llvmpipe, each segment
 * therefore ends with a flush. Its time is that spent in its GL calls, which
 * shade the vertices, plus the time from the flush to the end of that scene.
 */

#include "layers/gl/state/call_time.h"
#include "layers/gl/state/query_names.h"
#include "layers/gl/state/rows.h"
#include "providers.h"

/* To leave out the time in which the GPU is idle, the layer times a render pass
 * or frame as several segments of continuous work, each with its own pair of
 * timestamps. This is the most segments that one measurement may have. The last
 * one then runs to the end of the measurement, and includes any further idle
 * time.
 */
#define MAX_SEGMENTS 256

/* On NVIDIA's GPUs, a draw's vertices can be processed before its start
 * timestamp is written, unless a memory barrier comes first. A draw with fewer
 * vertices than this gets no barrier, because the error is negligible.
 */
#define MIN_VERTICES_FOR_BARRIER 256

/* A stretch of continuous GPU work between two timestamps. The GPU time of a
 * render pass or frame is the sum of its stretches, which leaves out the idle
 * time between them.
 */
struct segment {
   /* The next segment of the same render pass or frame. The list is not freed
    * when its struct sample is reused for another measurement, so only the
    * first segments::count elements are in use.
    */
   struct segment *next;
   struct query start;
   struct query end;
   /* The segment's start time on llvmpipe, where the "start" query is not used.
    */
   uint64_t start_ns;
   uint64_t earlier_calls_ns;
   bool starts_at_last_end;
};

struct segments {
   struct segment first;
   struct segment *last;
   unsigned count;
   bool is_running;
};

struct timer {
   struct provider base;
   struct context *context;
   int metric;
   uint64_t timestamp_mask;
   uint64_t last_end_ns;
   /* A status code that says why the previously read measurement has no GPU
    * time, or SPOOL_EXACT if its timestamps were good. The next measurement may
    * use the previous one's end timestamp as its start, and then fails with the
    * same status.
    */
   uint32_t last_status;

   /* When GL_GPU_DISJOINT_EXT reports a jump of the GPU's clock, this is set to
    * the sequence number (sample::serial) of the latest measurement begun. That
    * measurement and all earlier unread ones may be wrong, and get no GPU time.
    */
   uint64_t last_disjoint_serial;
};

/* Whether a memory barrier must precede the start timestamp. NVIDIA's GPUs
 * begin processing a draw's vertices before they write earlier timestamps.
 * Without a barrier, that time would be counted for the previous draw, or not
 * at all.
 */
static bool
needs_barrier(const struct context *context)
{
   const struct open_work *current = &context->current;
   return context->gl.has_memory_barrier && !context->gl.is_mesa &&
          current->work.kind != WORK_PIXELS &&
          (!current->work.counts || current->work.mode == GL_PATCHES ||
           current->named_vertices >= MIN_VERTICES_FOR_BARRIER);
}

/* Returns whether the layer should call glFlush() before the draw with this
 * index in its frame. It flushes between draws at regular intervals, so that
 * the driver does not submit between a draw's two timestamps. It also flushes
 * twice early in the frame. If the program has waited for the previous frame,
 * the GPU is idle until the first flush, so a late first flush would make this
 * frame longer.
 */
static bool
is_due_for_flush(uint32_t draw)
{
   const uint32_t count = draw + 1;
   return count % ROWS_BETWEEN_FLUSHES == 0 ||
          count == ROWS_BETWEEN_FLUSHES / 8 ||
          count == ROWS_BETWEEN_FLUSHES / 2;
}

static void
stamp_start(struct context *context, const struct sample *sample,
            struct segment *segment)
{
   const bool drains =
      sample->row.level != SPOOL_FRAME && needs_barrier(context);
   if (drains)
      context->gl.MemoryBarrier(GL_ALL_BARRIER_BITS);

   const bool flushes = sample->row.level == SPOOL_DRAW &&
                        !context->gl.is_mesa &&
                        is_due_for_flush(sample->row.draw);
   if (flushes)
      context->gl.Flush();

   /* If one small draw directly follows another, reuse the end timestamp of the
    * first as the start of the second.
    */
   segment->start.was_taken = false;
   segment->starts_at_last_end = sample->row.level == SPOOL_DRAW &&
                                 context->current.follows_closely && !drains &&
                                 !flushes;
   if (!segment->starts_at_last_end)
      context->gl.QueryCounter(query_issue(context, &segment->start),
                               GL_TIMESTAMP);
}

static void
start_segment(struct provider *provider, struct sample *sample)
{
   struct context *context = ((struct timer *)provider)->context;
   struct segments *all = provider_data(provider, sample);
   if (all->is_running)
      return;

   if (all->count && !all->last->next)
      all->last->next = calloc(1, sizeof(struct segment));
   struct segment *segment = all->count ? all->last->next : &all->first;

   /* If there was no memory for a new segment (a pair of timestamps), the
    * previous segment stays the last one. Its end timestamp is then issued
    * again later, so it also covers the work that follows.
    */
   all->is_running = true;
   if (!segment)
      return;

   all->last = segment;
   all->count++;
   segment->earlier_calls_ns = sample->in_calls_ns;
   if (!context->gl.is_llvmpipe)
      stamp_start(context, sample, segment);
}

static void
begin(struct provider *provider, struct sample *sample)
{
   struct segments *all = provider_data(provider, sample);
   all->count = 0;
   all->is_running = false;
   start_segment(provider, sample);
}

static void
end_segment(struct provider *provider, struct sample *sample)
{
   struct context *context = ((struct timer *)provider)->context;
   const struct gl_api *gl = &context->gl;
   struct segments *all = provider_data(provider, sample);
   if (!all->is_running)
      return;

   struct segment *segment = all->last;
   all->is_running = false;
   gl->QueryCounter(query_issue(context, &segment->end), GL_TIMESTAMP);
   if (!gl->is_llvmpipe)
      return;

   GLint64 submitted_ns = 0;
   gl->GetInteger64v(GL_TIMESTAMP, &submitted_ns);
   segment->start_ns =
      submitted_ns - (sample->in_calls_ns - segment->earlier_calls_ns);

   /* Flush, so that llvmpipe renders the queued work now. On a single-core
    * machine it does so inside this call, and call_time_end_flush() then counts
    * that time as GPU work and not as the profiler's overhead.
    */
   gl->Flush();
   call_time_end_flush(context, SPOOL_IN_PROFILER);
}

static void
pause_segment(struct provider *provider, struct sample *sample)
{
   const struct segments *all = provider_data(provider, sample);
   if (all->count < MAX_SEGMENTS)
      end_segment(provider, sample);
}

/* Called before each draw of a measurement, to issue a start timestamp if
 * timing was paused. If the draw may compile shaders, this first issues an end
 * timestamp for the earlier draws, and then a new start timestamp. That keeps
 * the compile out of the measured GPU time: Mesa submits the new timestamp only
 * together with the draw, after compiling, whereas the old start timestamp may
 * already have been executed.
 */
static void
before_work(struct provider *provider, struct sample *sample,
            const struct work *work)
{
   const struct context *context = ((struct timer *)provider)->context;
   if (context->gl.holds_timestamps && context->current.may_compile &&
       sample->row.draw_count > 1)
      pause_segment(provider, sample);
   start_segment(provider, sample);
}

static bool
is_ready(struct provider *provider, struct sample *sample)
{
   const struct segments *all = provider_data(provider, sample);
   return query_is_ready(&((struct timer *)provider)->context->gl,
                         &all->last->end);
}

/* Reads GL_GPU_DISJOINT_EXT. It says only that the GPU's clock has jumped at
 * some time since the last read, so every measurement begun so far becomes
 * unreliable.
 */
static void
check_for_disjoint(struct provider *provider)
{
   struct timer *timer = (struct timer *)provider;
   struct context *context = timer->context;
   if (!context->gl.has_disjoint)
      return;

   const bool has_jumped = gl_integer(&context->gl, GL_GPU_DISJOINT_EXT);
   if (has_jumped || context->program_saw_disjoint)
      timer->last_disjoint_serial = context->rows.begun_count;
   context->held_disjoint |= has_jumped;
   context->program_saw_disjoint = false;
}

static uint64_t
read_segment(struct timer *timer, const struct segment *segment)
{
   const struct gl_api *gl = &timer->context->gl;
   const uint64_t end_ns = query_result(gl, &segment->end);
   if (!gl->is_llvmpipe) {
      const uint64_t start_ns = segment->starts_at_last_end
                                   ? timer->last_end_ns
                                   : query_result(gl, &segment->start);
      timer->last_end_ns = end_ns;
      return (end_ns - start_ns) & timer->timestamp_mask;
   }

   const uint64_t start_ns = segment->start_ns > timer->last_end_ns
                                ? segment->start_ns
                                : timer->last_end_ns;
   timer->last_end_ns = end_ns > start_ns ? end_ns : start_ns;
   return timer->last_end_ns - start_ns;
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   struct timer *timer = (struct timer *)provider;
   const struct segments *all = provider_data(provider, sample);
   const uint32_t inherited =
      all->first.starts_at_last_end ? timer->last_status : SPOOL_EXACT;
   timer->last_status = sample->serial <= timer->last_disjoint_serial
                           ? SPOOL_DISJOINT
                           : SPOOL_EXACT;

   uint64_t time_ns = 0;
   const struct segment *segment = &all->first;
   for (unsigned i = 0; !timer->last_status && i < all->count;
        i++, segment = segment->next) {
      if (segment->start.was_taken || segment->end.was_taken)
         timer->last_status = SPOOL_PROGRAM_QUERY;
      else
         time_ns += read_segment(timer, segment);
   }
   if (timer->last_status || inherited) {
      sample_flag(sample, timer->last_status ? timer->last_status : inherited);
      return;
   }

   if (!timer->context->gl.is_llvmpipe && sample->stalled_ns) {
      sample_flag(sample, SPOOL_COMPILED);
      if (time_ns >= sample->stalled_ns)
         time_ns -= sample->stalled_ns;
   }
   values[timer->metric] = (double)time_ns;
}

static void
clear_sample(struct provider *provider, struct sample *sample)
{
   const struct segments *all = provider_data(provider, sample);
   for (struct segment *segment = all->first.next, *next; segment;
        segment = next) {
      next = segment->next;
      free(segment);
   }
}

void
provider_timer_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct segments),
      .begin = begin,
      .end = end_segment,
      .before_work = before_work,
      .pause = pause_segment,
      .is_ready = is_ready,
      .before_reads = check_for_disjoint,
      .read = read_values,
      .clear_sample = clear_sample,
   };

   GLint bits = 0;
   if (context->gl.has_timer)
      context->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
   struct timer *timer = bits > 0 ? calloc(1, sizeof(*timer)) : NULL;
   if (!timer)
      return;

   timer->context = context;
   timer->timestamp_mask = UINT64_MAX >> (bits < 64 ? 64 - bits : 0);
   timer->metric =
      row_queue_claim(&context->rows, SPOOL_PROVIDER_TIMER, "gpu_time");
   context->times_rows = row_queue_add_provider(
      &context->rows, SPOOL_PROVIDER_TIMER, &timer->base, &ops);
   if (context->times_rows)
      check_for_disjoint(&timer->base);
}
