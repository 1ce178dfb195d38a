/* SPDX-License-Identifier: MIT */

/*
 * Reads the sizes and formats of the images that the next draw renders to: the
 * attachments of the bound framebuffer, or the window's buffers.
 */

#pragma once

#include "context.h"

#define MAX_COLOR_BUFFERS 8

/* An attachment of a framebuffer. */
struct image {
   GLenum format; /* 0 if nothing is attached */
   uint32_t width, height;
};

struct draw_target {
   struct image colors[MAX_COLOR_BUFFERS]; /* indexed by draw buffer */
   struct image depth_stencil;
};

/* Fills in "target", which must be zeroed, with the images that the next draw
 * renders to. Call it between context_begin_error_trap() and
 * context_end_error_trap(), since it can cause GL errors. It may change the
 * active texture unit.
 */
void draw_target_read(struct context *context, struct draw_target *target);
