/* SPDX-License-Identifier: MIT */

/* What a context can do, and the functions that the layer calls in it. Every
 * use is guarded by a capability, so the layer raises no GL error.
 */

#pragma once

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>

#include "intercept.h"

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

   bool has_debug;
   bool has_fixed_restart;
   bool has_framebuffers;
   bool has_monitors;
   bool has_pipelines;
   bool has_programs;
   bool has_compute;
   bool has_queries;
   bool has_query_buffer;
   bool has_restart;
   bool has_statistics;
   bool has_timer;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are declarators */
#define MEMBER(result, name, suffix, parameters) result(*name) parameters;
   GL_API_FUNCTIONS(MEMBER)
#undef MEMBER
};

/* For the current context. False if it does not answer. */
bool gl_api_load(struct gl_api *gl, gl_loader *load);

static inline GLint
gl_integer(const struct gl_api *gl, GLenum name)
{
   GLint value = 0;
   gl->GetIntegerv(name, &value);
   return value;
}
