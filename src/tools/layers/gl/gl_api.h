/* SPDX-License-Identifier: MIT */

/* What a context can do, and the functions that the layer calls in it. Every
 * use is guarded by a capability, so the layer raises no GL error.
 */

#pragma once

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stddef.h>

#include "intercept.h"

#define GL_GPU_DISJOINT_EXT     0x8FBB
#define GL_TEXTURE_EXTERNAL_OES 0x8D65

typedef any_function gl_loader(const char *name);

/* X(result, name, suffix in GLES, parameters) */
#define GL_API_FUNCTIONS(X)                                                    \
   X(void, Enable, "", (GLenum))                                               \
   X(void, Disable, "", (GLenum))                                              \
   X(GLboolean, IsEnabled, "", (GLenum))                                       \
   X(void, Flush, "", (void))                                                  \
   X(GLenum, GetError, "", (void))                                             \
   X(void, GetIntegerv, "", (GLenum, GLint *))                                 \
   X(const char *, GetString, "", (GLenum))                                    \
   X(const char *, GetStringi, "", (GLenum, GLuint))                           \
   X(void, BindBuffer, "", (GLenum, GLuint))                                   \
   X(void, MemoryBarrier, "", (GLbitfield))                                    \
   X(void, Finish, "", (void))                                                 \
   X(void, Enablei, "", (GLenum, GLuint))                                      \
   X(void, Disablei, "", (GLenum, GLuint))                                     \
   X(void, PixelStorei, "", (GLenum, GLint))                                   \
   X(void, GetBufferParameteriv, "", (GLenum, GLenum, GLint *))                \
   X(void, GetNamedBufferParameteriv, "", (GLuint, GLenum, GLint *))           \
   X(GLboolean, IsRenderbuffer, "", (GLuint))                                  \
   X(GLboolean, IsTexture, "", (GLuint))                                       \
   X(GLboolean, IsProgram, "", (GLuint))                                       \
   X(void, GetProgramiv, "", (GLuint, GLenum, GLint *))                        \
   X(void, GetProgramInterfaceiv, "", (GLuint, GLenum, GLenum, GLint *))       \
   X(void, GetAttachedShaders, "", (GLuint, GLsizei, GLsizei *, GLuint *))     \
   X(void, GetShaderiv, "", (GLuint, GLenum, GLint *))                         \
   X(void, GetShaderSource, "", (GLuint, GLsizei, GLsizei *, char *))          \
   X(void, GetActiveUniform, "",                                               \
     (GLuint, GLuint, GLsizei, GLsizei *, GLint *, GLenum *, char *))          \
   X(GLint, GetUniformLocation, "", (GLuint, const char *))                    \
   X(void, GetUniformiv, "", (GLuint, GLint, GLint *))                         \
   X(void, ActiveTexture, "", (GLenum))                                        \
   X(void, GenTextures, "", (GLsizei, GLuint *))                               \
   X(void, DeleteTextures, "", (GLsizei, const GLuint *))                      \
   X(void, BindTexture, "", (GLenum, GLuint))                                  \
   X(void, TexParameteri, "", (GLenum, GLenum, GLint))                         \
   X(void, TexImage2D, "",                                                     \
     (GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum,           \
      const void *))                                                           \
   X(void, TexImage3D, "",                                                     \
     (GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, GLenum,  \
      const void *))                                                           \
   X(void, GetTexParameteriv, "", (GLenum, GLenum, GLint *))                   \
   X(void, GetSamplerParameteriv, "", (GLuint, GLenum, GLint *))               \
   X(void, GetTexLevelParameteriv, "", (GLenum, GLint, GLenum, GLint *))       \
   X(void, GetTextureLevelParameteriv, "", (GLuint, GLint, GLenum, GLint *))   \
   X(void, GenRenderbuffers, "", (GLsizei, GLuint *))                          \
   X(void, DeleteRenderbuffers, "", (GLsizei, const GLuint *))                 \
   X(void, BindRenderbuffer, "", (GLenum, GLuint))                             \
   X(void, RenderbufferStorageMultisample, "",                                 \
     (GLenum, GLsizei, GLenum, GLsizei, GLsizei))                              \
   X(void, GetRenderbufferParameteriv, "", (GLenum, GLenum, GLint *))          \
   X(void, GenFramebuffers, "", (GLsizei, GLuint *))                           \
   X(void, DeleteFramebuffers, "", (GLsizei, const GLuint *))                  \
   X(void, BindFramebuffer, "", (GLenum, GLuint))                              \
   X(void, FramebufferRenderbuffer, "", (GLenum, GLenum, GLenum, GLuint))      \
   X(GLenum, CheckFramebufferStatus, "", (GLenum))                             \
   X(void, GetFramebufferAttachmentParameteriv, "",                            \
     (GLenum, GLenum, GLenum, GLint *))                                        \
   X(void, DrawBuffers, "", (GLsizei, const GLenum *))                         \
   X(void, BlitFramebuffer, "",                                                \
     (GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield,      \
      GLenum))                                                                 \
   X(void, GetProgramPipelineiv, "", (GLuint, GLenum, GLint *))                \
   X(void, GetInteger64v, "EXT", (GLenum, GLint64 *))                          \
   X(void, GenQueries, "EXT", (GLsizei, GLuint *))                             \
   X(void, DeleteQueries, "EXT", (GLsizei, const GLuint *))                    \
   X(void, BeginQuery, "EXT", (GLenum, GLuint))                                \
   X(void, EndQuery, "EXT", (GLenum))                                          \
   X(void, QueryCounter, "EXT", (GLuint, GLenum))                              \
   X(void, GetQueryiv, "EXT", (GLenum, GLenum, GLint *))                       \
   X(void, GetQueryObjectuiv, "EXT", (GLuint, GLenum, GLuint *))               \
   X(void, GetQueryObjectui64v, "EXT", (GLuint, GLenum, GLuint64 *))           \
   X(void, GetPointerv, "KHR", (GLenum, void **))                              \
   X(void, GetObjectLabel, "KHR",                                              \
     (GLenum, GLuint, GLsizei, GLsizei *, char *))                             \
   X(void, DebugMessageCallback, "KHR", (GLDEBUGPROC, const void *))           \
   X(void, DebugMessageControl, "KHR",                                         \
     (GLenum, GLenum, GLenum, GLsizei, const GLuint *, GLboolean))             \
   X(void, PushDebugGroup, "KHR", (GLenum, GLuint, GLsizei, const char *))     \
   X(void, PopDebugGroup, "KHR", (void))                                       \
   X(GLsync, FenceSync, "", (GLenum, GLbitfield))                              \
   X(GLenum, ClientWaitSync, "", (GLsync, GLbitfield, GLuint64))               \
   X(void, DeleteSync, "", (GLsync))                                           \
   X(void, GetFirstPerfQueryIdINTEL, "", (GLuint *))                           \
   X(void, GetNextPerfQueryIdINTEL, "", (GLuint, GLuint *))                    \
   X(void, GetPerfQueryInfoINTEL, "",                                          \
     (GLuint, GLuint, char *, GLuint *, GLuint *, GLuint *, GLuint *))         \
   X(void, GetPerfCounterInfoINTEL, "",                                        \
     (GLuint, GLuint, GLuint, char *, GLuint, char *, GLuint *, GLuint *,      \
      GLuint *, GLuint *, GLuint64 *))                                         \
   X(void, CreatePerfQueryINTEL, "", (GLuint, GLuint *))                       \
   X(void, DeletePerfQueryINTEL, "", (GLuint))                                 \
   X(void, BeginPerfQueryINTEL, "", (GLuint))                                  \
   X(void, EndPerfQueryINTEL, "", (GLuint))                                    \
   X(void, GetPerfQueryDataINTEL, "",                                          \
     (GLuint, GLuint, GLsizei, void *, GLuint *))                              \
   X(void, GetPerfMonitorGroupStringAMD, "",                                   \
     (GLuint, GLsizei, GLsizei *, char *))                                     \
   X(void, DeletePerfMonitorsAMD, "", (GLsizei, GLuint *))                     \
   X(void, GetPerfMonitorGroupsAMD, "", (GLint *, GLsizei, GLuint *))          \
   X(void, GetPerfMonitorCountersAMD, "",                                      \
     (GLuint, GLint *, GLint *, GLsizei, GLuint *))                            \
   X(void, GetPerfMonitorCounterStringAMD, "",                                 \
     (GLuint, GLuint, GLsizei, GLsizei *, char *))                             \
   X(void, GetPerfMonitorCounterInfoAMD, "", (GLuint, GLuint, GLenum, void *)) \
   X(void, GenPerfMonitorsAMD, "", (GLsizei, GLuint *))                        \
   X(void, SelectPerfMonitorCountersAMD, "",                                   \
     (GLuint, GLboolean, GLuint, GLint, GLuint *))                             \
   X(void, BeginPerfMonitorAMD, "", (GLuint))                                  \
   X(void, EndPerfMonitorAMD, "", (GLuint))                                    \
   X(void, GetPerfMonitorCounterDataAMD, "",                                   \
     (GLuint, GLenum, GLsizei, GLuint *, GLint *))

struct gl_api {
   const char *renderer;
   const char *version;
   bool is_gles;
   bool is_llvmpipe;
   bool is_mesa;
   bool is_nvidia;
   bool is_software;
   bool holds_timestamps; /* until the batch of the next draw is submitted */

   bool has_compute;
   bool has_debug;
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
   bool has_viewport_array;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarators */
#define MEMBER(result, name, suffix, parameters) result(*name) parameters;
   GL_API_FUNCTIONS(MEMBER)
#undef MEMBER
};

/* For the current context. False if it does not answer. */
bool gl_api_load(struct gl_api *gl, gl_loader *load);

bool gl_has_extension(const struct gl_api *gl, const char *name);

/* Spells a format, texture target, filter or blend factor. */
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
