/* SPDX-License-Identifier: MIT */

/*
 * With the option --explain, the profiler runs experiments: it repeats a draw
 * with parts of its work removed, to see what makes it slow. This file decides
 * whether the result of such an experiment also applies to another draw with
 * the same call and state. It may not: one draw can fill the screen while the
 * other is off screen. The profiler runs a new experiment for a draw that is
 * unlike all those tried so far. If no experiment was run on a similar draw,
 * the draw is analysed without an experiment.
 */

#pragma once

#include <stdbool.h>

/* How much work a draw did. An unknown value is NaN, which
 * draw_sizes_are_near() takes as near to any value.
 */
struct draw_size {
   double time_ns;
   double vertices;
   double fragments;
};

static inline bool
draw_figures_are_near(double a, double b, double factor, double slack)
{
   return !(a > factor * b + slack) && !(b > factor * a + slack);
}

/* Returns whether two draws did a similar amount of work. Times get more
 * tolerance than counts, because they are noisier and include the cost of
 * measuring. On a software renderer that cost is high, since each measurement
 * wakes the renderer's threads.
 */
static inline bool
draw_sizes_are_near(const struct draw_size *a, const struct draw_size *b,
                    bool is_software)
{
   return draw_figures_are_near(a->time_ns, b->time_ns, 3,
                                is_software ? 200e3 : 5e3) &&
          draw_figures_are_near(a->vertices, b->vertices, 2, 0) &&
          draw_figures_are_near(a->fragments, b->fragments, 2, 64);
}
