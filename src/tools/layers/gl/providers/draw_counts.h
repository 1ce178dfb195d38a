/* SPDX-License-Identifier: MIT */

/* The vertices and primitives that a draw's arguments name. */

#pragma once

#include "layers/gl/state/context.h"

struct draw_counts {
   double vertices;
   double primitives; /* NaN for patches */
};

/* Whether the arguments tell what the call submits, in the present state. */
bool draw_counts_are_known(const struct context *context,
                           const struct work *work);

/* Before the call: an error that is there already is not this call's. */
static inline void
draw_counts_prepare(struct context *context)
{
   context_hold_error(context);
}

/* After it. If GL has rejected it, that adds nothing, and flags a draw's row.
 */
void draw_counts_add(struct context *context, const struct work *work,
                     struct sample *sample, struct draw_counts *counts);
