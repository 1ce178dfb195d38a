/* SPDX-License-Identifier: MIT */

/*
 * Which draws an experiment speaks for. Draws with the same call and state may
 * still do very different work: one fills the screen, and one is off it. The
 * layer tries again for those that no experiment fits, and the command judges
 * them without one.
 */

#pragma once

#include <stdbool.h>

/* A figure that is not known is NaN, and fits any other. */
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

/* A time has more noise than a count, and holds the cost of measuring it, which
 * on a software renderer is that of waking its threads.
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
