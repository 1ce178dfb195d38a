/* SPDX-License-Identifier: MIT */

/*
 * A context's capabilities, and pointers to the GL functions that the layer
 * calls. The layer checks the capability before it uses a feature, so that it
 * causes no GL errors.
 */

#pragma once

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stddef.h>

#define GL_GPU_DISJOINT_EXT     0x8FBB
#define GL_TEXTURE_EXTERNAL_OES 0x8D65

typedef void (*any_function)(void);
typedef any_function gl_loader(const char *name);

struct gl_api {
   const char *renderer;
   const char *version;
   bool is_gles;
   bool is_llvmpipe;
   bool is_mesa;
   bool is_nvidia;
   bool is_software;

   /* The driver does not submit a timestamp query to the GPU until it submits
    * the draw that follows. If it compiles shaders for that draw, it does so
    * before the timestamp is taken, so the compile is not measured as GPU time.
    */
   bool holds_timestamps;

   bool has_compute;
   bool has_debug;
   bool has_debug_groups;
   bool has_direct_state;
   bool has_disjoint;
   bool has_fixed_function;
   bool has_fixed_restart;
   bool has_framebuffers;
   bool has_gl3; /* GL 3.0 or GLES 3.0 */
   bool has_intel_queries;
   bool has_level_queries;
   bool has_lists;
   bool has_memory_barrier;
   bool has_monitors;
   bool has_pipelines;
   bool has_pixel_buffers;
   bool has_programs;
   bool has_queries;
   bool has_query_buffer;
   bool has_restart;
   bool has_samplers;
   bool has_statistics;
   bool has_storage_blocks;
   bool has_sync;
   bool has_timer;
   bool has_transform_feedback2;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarators */
#define OWN_CALL(result, name, suffix, parameters) result(*name) parameters;
#include "own_calls.inc"
#undef OWN_CALL
};

/* Fills in "gl" for the current context. Returns false if the context does not
 * answer glGetString().
 */
bool gl_api_load(struct gl_api *gl, gl_loader *load);

bool gl_has_extension(const struct gl_api *gl, const char *name);

/* Writes the name of a GL enum for a format, texture target, filter or blend
 * factor. An unknown value is written in hexadecimal.
 */
void gl_enum_name(GLenum value, char *name, size_t size_B);

static inline void
gl_set_enabled(const struct gl_api *gl, GLenum what, bool enabled)
{
   (enabled ? gl->Enable : gl->Disable)(what);
}

static inline GLint
gl_integer(const struct gl_api *gl, GLenum name)
{
   GLint value = 0;
   gl->GetIntegerv(name, &value);
   return value;
}

static inline const char *
gl_string(const struct gl_api *gl, GLenum name)
{
   return (const char *)gl->GetString(name);
}

static inline bool
gl_is_linked(const struct gl_api *gl, GLuint program)
{
   GLint status = GL_FALSE;
   gl->GetProgramiv(program, GL_LINK_STATUS, &status);
   return status;
}
