/* SPDX-License-Identifier: MIT */

/* What needs nothing of the driver: CPU times, and the vertices and primitives
 * that draw calls name. The latter serve GLES, which has no pipeline
 * statistics.
 */

#include <math.h>

#include "provider.h"
#include "recorder.h"

static void
cpu_claim(struct context *context)
{
   provider_claim(context, SPOOL_PROVIDER_CPU, "cpu_time");
   if (context->session->options.level == SPOOL_FRAME)
      provider_claim(context, SPOOL_PROVIDER_CPU, "frame_time");
}

static void
cpu_read(struct context *context, struct sample *sample, double *values)
{
   const struct spool_row *row = &sample->row;
   provider_set(context, SPOOL_PROVIDER_CPU, "cpu_time", (double)row->cpu_ns,
                values);
   provider_set(context, SPOOL_PROVIDER_CPU, "frame_time",
                (double)(row->frame_ns ? row->frame_ns : row->cpu_ns), values);
}

const struct provider provider_cpu = {
   .claim = cpu_claim,
   .read = cpu_read,
};

static double
count_primitives(GLenum mode, GLsizei vertices)
{
   /* The first primitive takes `first` vertices, and each further one `step`.
    */
   static const struct {
      int first, step;
   } shapes[] = {
      [GL_POINTS] = {1, 1},
      [GL_LINES] = {2, 2},
      [GL_LINE_LOOP] = {2, 1},
      [GL_LINE_STRIP] = {2, 1},
      [GL_TRIANGLES] = {3, 3},
      [GL_TRIANGLE_STRIP] = {3, 1},
      [GL_TRIANGLE_FAN] = {3, 1},
      [GL_QUADS] = {4, 4},
      [GL_QUAD_STRIP] = {4, 2},
      [GL_POLYGON] = {3, INT32_MAX},
      [GL_LINES_ADJACENCY] = {4, 4},
      [GL_LINE_STRIP_ADJACENCY] = {4, 1},
      [GL_TRIANGLES_ADJACENCY] = {6, 6},
      [GL_TRIANGLE_STRIP_ADJACENCY] = {6, 2},
   };
   if (mode > GL_TRIANGLE_STRIP_ADJACENCY)
      return NAN;
   if (vertices < shapes[mode].first)
      return 0;

   const GLsizei further = (vertices - shapes[mode].first) / shapes[mode].step;
   return 1 + further + (mode == GL_LINE_LOOP);
}

static bool
may_restart(const struct gl_api *gl)
{
   return (gl->has_restart && gl->IsEnabled(GL_PRIMITIVE_RESTART)) ||
          (gl->has_fixed_restart &&
           gl->IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX));
}

void
calls_count(struct context *context, struct sample *sample,
            const struct work *work)
{
   if (work->kind == WORK_HIDDEN_VERTICES ||
       (work->kind == WORK_ELEMENTS && may_restart(&context->gl))) {
      sample->vertices = sample->primitives = NAN;
      return;
   }

   for (GLsizei i = 0; work->counts && i < work->draws; i++) {
      if (work->counts[i] <= 0 || work->instances <= 0)
         continue;
      sample->vertices += (double)work->counts[i] * work->instances;
      sample->primitives +=
         count_primitives(work->mode, work->counts[i]) * work->instances;
   }
}

static void
calls_claim(struct context *context)
{
   provider_claim(context, SPOOL_PROVIDER_CALLS, "vertices");
   provider_claim(context, SPOOL_PROVIDER_CALLS, "primitives");
}

static void
calls_begin(struct context *context, struct sample *sample)
{
   sample->vertices = sample->primitives = 0;
}

static void
calls_read(struct context *context, struct sample *sample, double *values)
{
   if (isnan(sample->primitives))
      sample_flag(sample, SPOOL_UNCOUNTABLE);
   provider_set(context, SPOOL_PROVIDER_CALLS, "vertices", sample->vertices,
                values);
   provider_set(context, SPOOL_PROVIDER_CALLS, "primitives", sample->primitives,
                values);
}

const struct provider provider_calls = {
   .claim = calls_claim,
   .begin = calls_begin,
   .read = calls_read,
};
