/* SPDX-License-Identifier: MIT */

/*
 * Reads the GL state that the next draw will use: its targets, textures and
 * shaders. Call these functions between context_begin_error_trap() and
 * context_end_error_trap(), because the queries can fail if the program's state
 * is invalid.
 */

#pragma once

#include "draw_target.h"

struct sampled_texture {
   GLenum target;

   /* The glGet name for this target, such as GL_TEXTURE_BINDING_2D. */
   GLenum binding;

   GLuint unit;
   GLuint name;

   /* The shader reads this texture through an ordinary float sampler, and not
    * an integer, shadow, multisample, buffer or external sampler. Only then can
    * the layer replace it with a one-texel RGBA texture, to time the draw
    * without the cost of texture fetches.
    */
   bool gives_plain_floats;
};

struct draw_state {
   struct spool_state record;
   struct draw_target target;

   struct sampled_texture textures[SPOOL_MAX_TEXTURES];
   unsigned texture_count;
   bool shaders_write_memory;

   /* The shader program's last link failed, so the shaders in use are unknown.
    */
   bool has_failed_link;
};

void draw_state_read(struct context *context, struct draw_state *state);

/* Writes a record of this GL state (render target, textures and blending) to
 * the layer's output file. The measurements of draws that used the state refer
 * to the record by "id".
 */
void draw_state_write(struct context *context, struct draw_state *state,
                      uint32_t id);

/* Whether the shaders from this shader program's latest link can write to
 * images, storage buffers or atomic counters.
 */
bool draw_state_program_writes(const struct gl_api *gl, GLuint program);
