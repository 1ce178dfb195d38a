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

/* To leave out the time in which the GPU is idle, a measurement is timed in
 * stretches, each with its own pair of timestamps. It has at most this many.
 * After that, the last stretch continues through any further idle time.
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
   /* The next stretch of the same measurement. This list stays allocated when
    * the measurement's struct sample is reused, so it may end in unused
    * elements.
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
   /* Why the measurement that was read last has no GPU time, or SPOOL_EXACT if
    * its timestamps were good. If the next measurement uses that one's end
    * timestamp as its start, it fails for the same reason.
    */
   uint32_t last_status;

   /* Measurements whose sample::serial is at most this may have been affected
    * by a jump of the GPU's clock, and so get no GPU time.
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

/* Whether to flush before the draw with this index in its frame. Regular
 * flushes between draws keep the driver from submitting in the middle of a
 * measurement. Two extra ones come early in the frame. If the program has
 * waited for the previous frame, the GPU is idle until the first flush, and
 * that delay would make this frame longer.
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

   /* If the allocation failed, the previous timed stretch of work is extended
    * instead.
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

   /* On a single-core machine, llvmpipe renders the scene inside this flush. */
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

/* Makes sure that the GPU is being timed before a draw. If the draw may compile
 * shaders, ends the timed stretch of work and starts a new one, so that the
 * compile time is not counted as GPU time. This works because Mesa submits the
 * new start timestamp only together with that draw, while earlier work may
 * already have been submitted.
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
