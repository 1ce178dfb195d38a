/* SPDX-License-Identifier: MIT */

/*
 * The temporary render targets and textures that replace the program's during
 * an experiment (the timed repeats of a draw; see experiments.h).
 */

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

   /* The program's bindings. They are saved here while the layer binds its own
    * objects to repeat a draw, and are restored afterwards.
    */
   GLuint draw_framebuffer;
   GLuint read_framebuffer;
   GLuint renderbuffer;
   GLuint query_buffer;
   GLuint unpack_buffer;
   GLenum active_texture;
};

/* Prepares to repeat the draw described by "state" with temporary framebuffers
 * and textures. It saves the program's bindings without changing any, and
 * returns false if one of them could not be restored later. Hold
 * bindings_lock() from this call until after spare_objects_clear().
 */
bool spare_objects_init(const struct context *context,
                        struct spare_objects *spares,
                        const struct draw_state *state);

/* Creates two temporary framebuffers with the formats of the draw's own, one of
 * full size and one of a single pixel, and returns false if GL refuses them. In
 * either case, call spare_objects_clear(), which deletes them and restores all
 * bindings.
 */
bool spare_objects_make_targets(const struct gl_api *gl,
                                struct spare_objects *spares);
void spare_objects_clear(const struct gl_api *gl, struct spare_objects *spares);

/* Binds one of the layer's two temporary framebuffers, into which it repeats a
 * draw to time it: the one of the same size as the program's, or the one of a
 * single pixel. If it is the former, the program's depth and stencil values are
 * copied into it, so that every repeat starts from the same values.
 */
void spare_objects_bind_target(const struct gl_api *gl,
                               const struct spare_objects *spares,
                               bool is_full_size);

/* Replaces the draw's textures with one-texel textures where that is possible,
 * so that a repeat of the draw shows its cost without texture fetches. Returns
 * false if none was replaced.
 */
bool spare_objects_bind_tiny_textures(const struct gl_api *gl,
                                      struct spare_objects *spares);
