/* SPDX-License-Identifier: MIT */

#include "experiments.h"

#include <math.h>

#include "capture/clock.h"
#include "capture/thread_time.h"
#include "bindings.h"
#include "repeatable.h"
#include "spare_objects.h"

/* To find out why a draw is slow, the layer times modified repeats of it, for
 * example with tiny textures. Each modification is run TRIALS times, or
 * LONG_TRIALS times if a run takes more than LONG_TRIAL_NS. The shortest time
 * is used, because the first run may compile shaders and any run may be
 * disturbed.
 */
#define TRIALS        4
#define LONG_TRIALS   2
#define LONG_TRIAL_NS (100 * NS_PER_MS)

enum variant {
   WHOLE,
   WITHOUT_PIXELS,
   TINY_TEXTURES,
   VARIANT_COUNT,
};

/* An experiment in progress. It repeats one draw in several variants, to find
 * out why the draw is slow.
 */
struct experiment {
   struct draw_state state;
   struct error_trap trap;
   struct spare_objects spares;

   /* The timestamp queries before and after each repeat of the draw. They are 0
    * on a software renderer, where the CPU's clock is used instead.
    */
   GLuint timestamps[2];

   enum variant variant;
   unsigned trials; /* how many runs of this variant have begun */
   uint64_t start_ns;
   double least_ns[VARIANT_COUNT];

   /* The shortest time that the CPU spent inside the draw call, over the
    * repeats of the unmodified draw. llvmpipe processes vertices inside the
    * call, so there this is a lower bound for the cost of the draw's geometry.
    */
   double least_in_call_ns;
};

static void
attach_result(struct context *context, const double *least_ns,
              const char *obstacle)
{
   const struct spool_experiment record = {
      .whole_ns = least_ns ? least_ns[WHOLE] : NAN,
      .without_pixels_ns = least_ns ? least_ns[WITHOUT_PIXELS] : NAN,
      .tiny_textures_ns = least_ns ? least_ns[TINY_TEXTURES] : NAN,
   };
   context->current.sample->experiment_ns =
      record.whole_ns ? record.whole_ns : 1;
   row_queue_attach(&context->rows, context->current.sample,
                    RECORD(SPOOL_EXPERIMENT, &record, .texts = {obstacle}));
}

/* Counts the thread's time since it was last accounted for as the profiler's
 * overhead. That includes time spent blocked, since the program did not ask for
 * these waits.
 */
static void
charge_to_profiler(void)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_PROFILER, SPOOL_IN_PROFILER);
}

/* Ends the timed repeats of a draw. Restores the program's GL state, and
 * attaches the times to the draw's measurement. If "obstacle" is not NULL, it
 * is the reason why the repeats failed, and is attached instead.
 */
static void
end_experiment(struct context *context, const char *obstacle)
{
   struct experiment *experiment = context->experiment;
   if (experiment->timestamps[0])
      context->gl.DeleteQueries(2, experiment->timestamps);
   spare_objects_clear(&context->gl, &experiment->spares);
   bindings_unlock(context);

   if (!context_end_error_trap(context, experiment->trap) && !obstacle)
      obstacle = "GL reported an error for it, or while it was being repeated";

   /* The cost of the draw's geometry is normally its time on a one-pixel
    * target. On llvmpipe that is too low, because triangle setup is skipped for
    * triangles that miss the pixel. llvmpipe does setup inside the draw call,
    * so use the time that the full-size draw spent in the call if that is
    * longer.
    */
   double *geometry_ns = &experiment->least_ns[WITHOUT_PIXELS];
   if (context->gl.is_llvmpipe && experiment->least_in_call_ns > *geometry_ns)
      *geometry_ns = experiment->least_in_call_ns;
   attach_result(context, obstacle ? NULL : experiment->least_ns,
                 obstacle ? obstacle : "");
   free(experiment);
   context->experiment = NULL;
   charge_to_profiler();
}

void
experiment_begin(struct context *context, const struct draw_state *state)
{
   const struct gl_api *gl = &context->gl;
   const struct error_trap trap = context_begin_error_trap(context);
   const char *obstacle = repeatable_find_obstacle(context, state);
   context_end_error_trap(context, trap);

   struct experiment *experiment =
      obstacle ? NULL : calloc(1, sizeof(*experiment));
   if (!experiment) {
      attach_result(context, NULL,
                    obstacle
                       ? obstacle
                       : "there was not enough memory for the experiment");
      return;
   }

   /* Let the GPU finish the program's earlier work before the draw is repeated.
    * Count this wait as the program waiting for the GPU, and not as the
    * profiler's overhead.
    */
   gl->Finish();
   thread_time_leave_profiler();

   experiment->state = *state;
   bindings_lock(context);
   if (!spare_objects_init(context, &experiment->spares, &experiment->state)) {
      bindings_unlock(context);
      free(experiment);
      attach_result(context, NULL,
                    "an object that is bound for it may have been deleted by "
                    "another context, and could not be bound again");
      return;
   }

   context->experiment = experiment;
   experiment->trap = context_begin_error_trap(context);
   for (unsigned i = 0; i < VARIANT_COUNT; i++)
      experiment->least_ns[i] = NAN;
   if (!gl->is_software)
      gl->GenQueries(2, experiment->timestamps);
   if (!spare_objects_make_targets(gl, &experiment->spares))
      end_experiment(context, "no copy of its target could be made");
}

static void
begin_trial(const struct gl_api *gl, struct experiment *experiment)
{
   spare_objects_bind_target(gl, &experiment->spares,
                             experiment->variant != WITHOUT_PIXELS);
   gl->Finish();

   experiment->trials++;
   if (experiment->timestamps[0])
      gl->QueryCounter(experiment->timestamps[0], GL_TIMESTAMP);
   experiment->start_ns = now_ns();
}

static void
end_trial(const struct gl_api *gl, struct experiment *experiment)
{
   const double in_call_ns = (double)(now_ns() - experiment->start_ns);
   if (experiment->variant == WHOLE &&
       (experiment->trials == 1 || in_call_ns < experiment->least_in_call_ns))
      experiment->least_in_call_ns = in_call_ns;

   if (experiment->timestamps[1])
      gl->QueryCounter(experiment->timestamps[1], GL_TIMESTAMP);
   gl->Finish();

   GLuint64 stamps_ns[] = {experiment->start_ns, now_ns()};
   for (unsigned i = 0; i < 2 && experiment->timestamps[i]; i++)
      gl->GetQueryObjectui64v(experiment->timestamps[i], GL_QUERY_RESULT,
                              &stamps_ns[i]);

   double *least_ns = &experiment->least_ns[experiment->variant];
   const double time_ns = (double)(stamps_ns[1] - stamps_ns[0]);
   if (!(time_ns >= *least_ns))
      *least_ns = time_ns;
}

static bool
variant_is_done(const struct experiment *experiment)
{
   return experiment->trials >=
          (experiment->least_ns[experiment->variant] > LONG_TRIAL_NS
              ? LONG_TRIALS
              : TRIALS);
}

bool
experiment_next_trial(struct context *context)
{
   const struct gl_api *gl = &context->gl;
   struct experiment *experiment = context->experiment;
   if (experiment->trials)
      end_trial(gl, experiment);

   if (variant_is_done(experiment)) {
      experiment->trials = 0;
      experiment->variant++;
      if (experiment->variant == VARIANT_COUNT ||
          (experiment->variant == TINY_TEXTURES &&
           !spare_objects_bind_tiny_textures(gl, &experiment->spares))) {
         end_experiment(context, NULL);
         return false;
      }
   }
   begin_trial(gl, experiment);
   return true;
}
