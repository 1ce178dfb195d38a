/* SPDX-License-Identifier: MIT */

/* The vertices and primitives that draw calls name. They serve where there are
 * no pipeline statistics, as in GLES.
 */

#include <math.h>

#include "providers.h"

struct calls {
   struct provider base;
   struct context *context;
   int vertices;
   int primitives;
};

struct counts {
   double vertices;
   double primitives;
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

static bool
is_countable(const struct context *context, const struct work *work)
{
   return !context->renders_conditionally &&
          (work->kind == WORK_ARRAYS ||
           (work->kind == WORK_ELEMENTS && !may_restart(&context->gl)));
}

static bool
has_vertices(const struct work *work)
{
   return work->kind != WORK_DISPATCH && work->kind != WORK_PIXELS;
}

static void
begin(struct provider *provider, struct sample *sample)
{
   *(struct counts *)provider_data(provider, sample) = (struct counts){0};
}

/* An error that is there already is not this call's. */
static void
before_work(struct provider *provider, struct sample *sample,
            const struct work *work)
{
   if (work->counts)
      context_hold_error(((struct calls *)provider)->context);
}

static void
after_work(struct provider *provider, struct sample *sample,
           const struct work *work)
{
   struct context *context = ((struct calls *)provider)->context;
   struct counts *counts = provider_data(provider, sample);
   if (work->counts && context_hold_error(context) != GL_NO_ERROR) {
      if (sample->row.level == SPOOL_DRAW)
         sample_flag(sample, SPOOL_REJECTED);
      return;
   }
   if (has_vertices(work) && !is_countable(context, work)) {
      *counts = (struct counts){NAN, NAN};
      return;
   }

   for (GLsizei i = 0; work->counts && i < work->draws; i++) {
      if (work->counts[i] <= 0 || work->instances <= 0)
         continue;
      counts->vertices += (double)work->counts[i] * work->instances;
      counts->primitives +=
         count_primitives(work->mode, work->counts[i]) * work->instances;
   }
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct calls *calls = (struct calls *)provider;
   const struct counts *counts = provider_data(provider, sample);
   if (isnan(counts->primitives))
      sample_flag(sample, SPOOL_UNCOUNTABLE);
   provider_set(values, calls->vertices, counts->vertices);
   provider_set(values, calls->primitives, counts->primitives);
}

void
provider_calls_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct counts),
      .begin = begin,
      .before_work = before_work,
      .after_work = after_work,
      .read = read_values,
   };
   struct calls *calls = malloc(sizeof(*calls));
   if (!calls)
      return;

   struct row_queue *rows = &context->rows;
   calls->context = context;
   calls->vertices = row_queue_claim(rows, SPOOL_PROVIDER_CALLS, "vertices");
   calls->primitives =
      row_queue_claim(rows, SPOOL_PROVIDER_CALLS, "primitives");
   row_queue_add_provider(rows, SPOOL_PROVIDER_CALLS, &calls->base, &ops);
}
