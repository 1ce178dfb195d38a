/* SPDX-License-Identifier: MIT */

/* Computes a draw's vertex and primitive counts from its arguments. */

#pragma once

#include "layers/gl/state/context.h"

struct draw_counts {
   double vertices;

   /* The number of primitives, or NaN if it is unknown, as for GL_PATCHES. */
   double primitives;
};

/* Whether the call's arguments determine how much it draws. They do not for an
 * indirect draw, or with primitive restart or conditional rendering.
 */
bool draw_counts_are_known(struct context *context, const struct work *work);

/* Call this before a draw whose vertices draw_counts_add() will count. That
 * function uses glGetError() to see whether GL rejected the draw. So this
 * clears any earlier GL error, and saves it for the program's next
 * glGetError().
 */
static inline void
draw_counts_prepare(struct context *context)
{
   context_hold_error(context);
}

/* Call this after the draw "work", to add the vertices and primitives that its
 * arguments give to "counts". If GL rejected the draw, nothing is added. In
 * that case, if the measurement "sample" covers only this draw, it gets the
 * status SPOOL_REJECTED.
 */
void draw_counts_add(struct context *context, const struct work *work,
                     struct sample *sample, struct draw_counts *counts);
