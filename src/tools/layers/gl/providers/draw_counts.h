/* SPDX-License-Identifier: MIT */

/* Computes a draw's vertex and primitive counts from its arguments. */

#pragma once

#include "layers/gl/state/context.h"

struct draw_counts {
   double vertices;
   double primitives; /* NaN for GL_PATCHES */
};

/* Whether the call's arguments determine how much it draws. They do not for an
 * indirect draw, or with primitive restart or conditional rendering.
 */
bool draw_counts_are_known(struct context *context, const struct work *work);

/* Call this before the draw. It sets aside any earlier GL error, so that the
 * error is not blamed on this draw.
 */
static inline void
draw_counts_prepare(struct context *context)
{
   context_hold_error(context);
}

/* Call this after the draw, to add its counts. If GL rejected the draw, nothing
 * is added, and if "sample" measures only that draw, it gets the status
 * SPOOL_REJECTED.
 */
void draw_counts_add(struct context *context, const struct work *work,
                     struct sample *sample, struct draw_counts *counts);
