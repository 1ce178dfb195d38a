/* SPDX-License-Identifier: MIT */

/*
 * gpu_time from core GL's timestamps, which never conflict with the program's
 * GL_TIME_ELAPSED. A pass or frame is a sum of stretches, since the GPU may sit
 * idle while the program waits, compiles or uses another context.
 *
 * llvmpipe runs a whole scene for one tile after another, and stamps the time
 * in the last tile: two timestamps in one scene are moments apart, whatever
 * lies between them. So there each stretch ends its scene. It lasts for the
 * time in its calls, which shade the vertices, and from then to that scene's
 * end.
 */

#include "call_time.h"
#include "providers.h"
#include "query_names.h"

/* Past this many, the last one goes on through any pause. */
#define MAX_STRETCHES 256

struct stretch {
   struct stretch *next; /* kept when the sample is used again */
   struct query start;
   struct query end;
   uint64_t start_ns; /* on llvmpipe */
   uint64_t earlier_calls_ns;
};

struct stretches {
   struct stretch first;
   struct stretch *last;
   unsigned count;
   bool is_running;
};

struct timer {
   struct provider base;
   struct context *context;
   int metric;
   uint64_t timestamp_mask;
   uint64_t last_end_ns;
   uint64_t last_disjoint_serial; /* the newest sample that a jump has hit */
};

static void
start_stretch(struct provider *provider, struct sample *sample,
              const struct work *work)
{
   struct context *context = ((struct timer *)provider)->context;
   struct stretches *all = provider_data(provider, sample);
   if (all->is_running)
      return;

   if (all->count && !all->last->next)
      all->last->next = calloc(1, sizeof(struct stretch));
   struct stretch *stretch = all->count ? all->last->next : &all->first;

   /* Without memory, the last stretch gets a later end. */
   all->is_running = true;
   if (!stretch)
      return;

   all->last = stretch;
   all->count++;
   stretch->earlier_calls_ns = sample->in_calls_ns;
   if (!context->gl.is_llvmpipe)
      context->gl.QueryCounter(query_issue(context, &stretch->start),
                               GL_TIMESTAMP);
}

static void
begin(struct provider *provider, struct sample *sample)
{
   struct stretches *all = provider_data(provider, sample);
   all->count = 0;
   all->is_running = false;
   start_stretch(provider, sample, NULL);
}

static void
end_stretch(struct provider *provider, struct sample *sample)
{
   struct context *context = ((struct timer *)provider)->context;
   const struct gl_api *gl = &context->gl;
   struct stretches *all = provider_data(provider, sample);
   if (!all->is_running)
      return;

   struct stretch *stretch = all->last;
   all->is_running = false;
   gl->QueryCounter(query_issue(context, &stretch->end), GL_TIMESTAMP);
   if (!gl->is_llvmpipe)
      return;

   GLint64 submitted_ns = 0;
   gl->GetInteger64v(GL_TIMESTAMP, &submitted_ns);
   stretch->start_ns =
      submitted_ns - (sample->in_calls_ns - stretch->earlier_calls_ns);

   /* With a single core, llvmpipe draws the scene right here. */
   gl->Flush();
   call_time_end_flush(context, SPOOL_IN_PROFILER);
}

static void
pause_stretch(struct provider *provider, struct sample *sample)
{
   const struct stretches *all = provider_data(provider, sample);
   if (all->count < MAX_STRETCHES)
      end_stretch(provider, sample);
}

static bool
is_ready(struct provider *provider, struct sample *sample)
{
   const struct stretches *all = provider_data(provider, sample);
   return query_is_ready(&((struct timer *)provider)->context->gl,
                         &all->last->end);
}

/* The flag says only that the clock has jumped since it was last read, so every
 * row that has begun until now may be wrong.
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
read_stretch(struct timer *timer, const struct stretch *stretch)
{
   const struct gl_api *gl = &timer->context->gl;
   const uint64_t end_ns = query_result(gl, &stretch->end);
   if (!gl->is_llvmpipe)
      return (end_ns - query_result(gl, &stretch->start)) &
             timer->timestamp_mask;

   const uint64_t start_ns = stretch->start_ns > timer->last_end_ns
                                ? stretch->start_ns
                                : timer->last_end_ns;
   timer->last_end_ns = end_ns > start_ns ? end_ns : start_ns;
   return timer->last_end_ns - start_ns;
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   struct timer *timer = (struct timer *)provider;
   const struct stretches *all = provider_data(provider, sample);
   if (sample->serial <= timer->last_disjoint_serial) {
      sample_flag(sample, SPOOL_DISJOINT);
      return;
   }

   uint64_t time_ns = 0;
   const struct stretch *stretch = &all->first;
   for (unsigned i = 0; i < all->count; i++, stretch = stretch->next) {
      if (stretch->start.was_taken || stretch->end.was_taken) {
         sample_flag(sample, SPOOL_PROGRAM_QUERY);
         return;
      }
      time_ns += read_stretch(timer, stretch);
   }

   /* A GPU that had the first timestamp has waited while the driver compiled.
    */
   if (!timer->context->gl.is_llvmpipe && time_ns >= sample->row.compile_ns)
      time_ns -= sample->row.compile_ns;
   values[timer->metric] = (double)time_ns;
}

static void
clear_sample(struct provider *provider, struct sample *sample)
{
   const struct stretches *all = provider_data(provider, sample);
   for (struct stretch *stretch = all->first.next, *next; stretch;
        stretch = next) {
      next = stretch->next;
      free(stretch);
   }
}

void
provider_timer_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct stretches),
      .begin = begin,
      .end = end_stretch,
      .before_work = start_stretch,
      .pause = pause_stretch,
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
   if (row_queue_add_provider(&context->rows, SPOOL_PROVIDER_TIMER,
                              &timer->base, &ops))
      check_for_disjoint(&timer->base);
}
