/* SPDX-License-Identifier: MIT */

#include "draw_counts.h"

#include <math.h>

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

bool
draw_counts_are_known(struct context *context, const struct work *work)
{
   return !context->renders_conditionally &&
          (work->kind == WORK_ARRAYS ||
           (work->kind == WORK_ELEMENTS &&
            !known_may_restart(&context->known, &context->gl)));
}

void
draw_counts_add(struct context *context, const struct work *work,
                struct sample *sample, struct draw_counts *counts)
{
   if (context_hold_error(context) != GL_NO_ERROR) {
      if (sample->row.level == SPOOL_DRAW)
         sample_flag(sample, SPOOL_REJECTED);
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
