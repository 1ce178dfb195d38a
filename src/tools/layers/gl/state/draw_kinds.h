/* SPDX-License-Identifier: MIT */

/*
 * Reading a draw's state, or experimenting on it, costs far more than a row. So
 * draws that look alike (call, program, target, viewport, textures, blending
 * and roughly the size) are one kind, and that is done once for each kind.
 */

#pragma once

#include "context.h"

/* What sample_counts.c knows of one kind. */
struct sample_trust {
   uint8_t draw_count;
   bool is_possible;
   bool has_agreed;
};

void draw_kinds_init(struct context *context);
void draw_kinds_clear(struct context *context);

/* For the draw that is being prepared: gives its row a state, and starts an
 * experiment if one is due.
 */
void draw_kinds_visit(struct context *context, struct sample *sample);

/* That of the row's kind, or NULL. */
struct sample_trust *draw_kinds_sample_trust(struct context *context,
                                             const struct sample *sample);
