/* SPDX-License-Identifier: MIT */

/* The targets and textures that stand in for the program's in an experiment. */

#pragma once

#include "draw_state.h"

struct spare_target {
   GLuint framebuffer;
   GLuint renderbuffers[MAX_COLOR_BUFFERS + 1];
};

struct spare_objects {
   const struct draw_state *state;
   struct spare_target full_size;
   struct spare_target one_pixel;
   GLuint tiny_textures[SPOOL_MAX_TEXTURES];

   /* The program's bindings. */
   GLuint draw_framebuffer;
   GLuint read_framebuffer;
   GLuint renderbuffer;
   GLuint query_buffer;
   GLuint unpack_buffer;
   GLenum active_texture;
};

/* Notes the program's bindings, and changes nothing. False if one of them could
 * not be put back. Hold bindings_lock() from here until the end.
 */
bool spare_objects_init(const struct context *context,
                        struct spare_objects *spares,
                        const struct draw_state *state);

/* False if GL refuses them. Call spare_objects_clear() either way: it restores
 * every binding.
 */
bool spare_objects_make_targets(const struct gl_api *gl,
                                struct spare_objects *spares);
void spare_objects_clear(const struct gl_api *gl, struct spare_objects *spares);

/* The one of full size gets the program's depth and stencil values afresh. */
void spare_objects_bind_target(const struct gl_api *gl,
                               const struct spare_objects *spares,
                               bool is_full_size);

/* False if the draw samples nothing that one texel can stand in for. */
bool spare_objects_bind_tiny_textures(const struct gl_api *gl,
                                      struct spare_objects *spares);
