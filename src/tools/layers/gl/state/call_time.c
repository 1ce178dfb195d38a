/* SPDX-License-Identifier: MIT */

#include "call_time.h"

#include "capture/clock.h"
#include "rows.h"

/* A GL call that only queues commands is assumed to take less time than this. A
 * slower one is suspected of compiling shaders or, on a software renderer, of
 * rendering.
 */
#define PLAIN_CALL_NS (200 * NS_PER_US)

/* Mesa compiles a new variant of a shader inside a draw call if the GL state
 * needs one, and it never uses CPU time just to wait. So the layer assumes that
 * a draw call compiled a shader if it used at least VARIANT_COMPILE_NS of CPU
 * time, plus SLOWEST_NS_PER_VERTEX for each of its vertices.
 */
#define VARIANT_COMPILE_NS    (4 * NS_PER_MS)
#define SLOWEST_NS_PER_VERTEX (50 * NS_PER_US)

/* The layer guesses from a draw call's CPU time whether it compiled shaders. On
 * a software renderer, a slow vertex shader looks the same. So after this many
 * consecutive slow draws with one shader program, further ones are not counted
 * as compiles.
 */
#define MOST_COMPILES_IN_A_ROW 3

/* A software renderer runs the vertex shader inside the draw call. If such a
 * call has more than FEW_VERTICES vertices and uses at least
 * SHADING_VERTICES_NS of CPU time, that time is counted as GPU work and not as
 * the driver's overhead.
 */
#define FEW_VERTICES        64
#define SHADING_VERTICES_NS (50 * NS_PER_US)

static bool
seems_to_compile(const struct context *context, const struct lap *lap)
{
   const struct open_work *current = &context->current;
   if (current->may_compile)
      return lap->running_ns + lap->blocked_ns >= PLAIN_CALL_NS;
   if (context->gl.is_software && current->program->linked.makes_vertices)
      return false;
   return context->gl.is_mesa && current->named_vertices &&
          lap->running_ns >= VARIANT_COMPILE_NS +
                                current->named_vertices * SLOWEST_NS_PER_VERTEX;
}

static bool
has_compiled(struct context *context, const struct lap *lap)
{
   struct object *program = context->current.program;
   const bool seems = seems_to_compile(context, lap);
   if (!context->gl.is_software || !program->name)
      return seems;

   if (!seems || context->current.may_compile)
      program->slow_calls = 0;
   program->slow_calls += seems;
   return seems && program->slow_calls <= MOST_COMPILES_IN_A_ROW;
}

/* Returns whether the time that the driver spends compiling shaders in the
 * current draw can end up in the GPU time that "sample" measures. It can if the
 * GPU has already written the start timestamp, and then idles during the
 * compile. The layer issues a start timestamp just before a measurement's first
 * draw, and before a draw that may compile. For those draws the answer is no if
 * the driver submits the timestamp only together with the draw.
 */
static bool
may_stall_gpu(const struct context *context, const struct sample *sample)
{
   const bool follows_timestamp =
      sample->row.draw_count == 1 || context->current.may_compile;
   return !(context->gl.holds_timestamps && follows_timestamp);
}

/* Returns whether the GL call whose duration is in "lap" probably did work on
 * the CPU that a GPU would otherwise do. A software renderer shades vertices
 * and copies pixels inside the call, which makes the call unusually slow.
 */
static bool
did_gpu_work(const struct context *context, const struct lap *lap)
{
   const bool has_many_vertices =
      context->current.named_vertices > FEW_VERTICES;
   return context->gl.is_software &&
          lap->running_ns >=
             (has_many_vertices ? SHADING_VERTICES_NS : PLAIN_CALL_NS);
}

uint64_t
call_time_begin_work(void)
{
   const uint64_t time_ns = call_time_try_begin_work();
   if (time_ns)
      return time_ns;

   struct lap lap = thread_time_end_long_lap();
   call_time_take_state_calls(&lap);
   workers_charge_program(&lap);
   return lap.end_ns;
}

uint64_t
call_time_end_work(struct context *context)
{
   const struct open_work *current = &context->current;
   struct sample *sample = row_queue_current(&context->rows);
   if (sample && sample->row.level == SPOOL_DRAW &&
       current->work.kind == WORK_IMMEDIATE)
      context_release_vertices(context);

   const struct lap lap = thread_time_lap();
   thread_time_sums()->calls[SPOOL_IN_DRAW]++;

   /* Count the call as an ordinary draw unless it seems to have compiled
    * shaders. On a real GPU, the first draw with a shader program (may_compile)
    * is recorded as a compile even if it was quick. The driver may be compiling
    * in another thread, and this record would then explain a later wait.
    */
   const bool compiled_here = has_compiled(context, &lap);
   if (!compiled_here && (!current->may_compile || context->gl.is_software)) {
      thread_time_charge(
         &lap, did_gpu_work(context, &lap) ? SPOOL_IN_GPU : SPOOL_IN_DRAW,
         SPOOL_IN_GPU);
      if (sample)
         sample->in_calls_ns += lap.running_ns + lap.blocked_ns;
      return lap.end_ns;
   }

   culprits_charge(&(struct timed_call){.name = current->work.call,
                                        .activity = SPOOL_IN_COMPILE,
                                        .number = current->work.call_number,
                                        .program = current->program->name,
                                        .name_space = context->share_group},
                   lap.ns);
   if (sample && compiled_here) {
      const uint64_t elapsed_ns = lap.ns + lap.starved_ns;
      sample->row.compile_ns += elapsed_ns;
      if (may_stall_gpu(context, sample))
         sample->stalled_ns += elapsed_ns;
   }
   return lap.end_ns;
}

void
call_time_begin(enum spool_activity activity)
{
   struct context *context = current_context;
   if (!context)
      return;

   workers_leave_program();
   context_interrupt_draws(context);

   /* The GPU may go idle during this call, so stop counting GPU time for the
    * render pass or frame that is being measured. An upload or allocation needs
    * no such pause: either the GPU is still busy with the earlier draws, or the
    * driver has not submitted them yet.
    */
   if (activity != SPOOL_IN_UPLOAD && activity != SPOOL_IN_ALLOCATE &&
       row_queue_current(&context->rows)) {
      rows_pause(context);
      thread_time_leave_profiler();
   }
   if (activity != SPOOL_IN_DRAW)
      workers_begin_call();
}

uint64_t
call_time_end(const struct timed_call *call)
{
   if (!current_context)
      return 0;

   const struct lap lap = thread_time_lap();
   struct timed_call named = *call;
   named.name_space = current_context->share_group;
   named.is_question = call->activity == SPOOL_IN_COMPILE &&
                       strncmp(call->name, "glGet", 5) == 0;
   workers_end_call(&named, &lap);
   return lap.ns;
}

void
call_time_end_flush(const struct context *context, enum spool_activity activity)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap,
                      did_gpu_work(context, &lap) ? SPOOL_IN_GPU : activity,
                      SPOOL_IN_GPU);
}
