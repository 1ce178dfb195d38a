/* SPDX-License-Identifier: MIT */

/* Reads what the next draw will run with. Call it between
 * context_begin_error_trap() and context_end_error_trap(): a program's state
 * need not make sense.
 */

#pragma once

#include "context.h"

#define MAX_COLOR_BUFFERS 8

/* One of a framebuffer's images. */
struct image {
   GLenum format; /* 0 if there is none */
   uint32_t width, height;
};

struct sampled_texture {
   GLenum target;
   GLenum binding; /* the name by which to ask for it */
   GLuint unit;
   GLuint name;
   bool gives_plain_floats; /* no integers, depth comparisons or samples */
};

struct draw_state {
   struct spool_state record;
   struct image colors[MAX_COLOR_BUFFERS]; /* by draw buffer */
   struct image depth_stencil;

   struct sampled_texture textures[SPOOL_MAX_TEXTURES];
   unsigned texture_count;
   bool shaders_write_memory;
   bool has_failed_link; /* so its shaders are not known */
};

void draw_state_read(struct context *context, struct draw_state *state);

/* Writes its record, under that id. */
void draw_state_write(struct context *context, struct draw_state *state,
                      uint32_t id);

/* Whether the shaders of the program's last link can write to memory. */
bool draw_state_program_writes(const struct gl_api *gl, GLuint program);
