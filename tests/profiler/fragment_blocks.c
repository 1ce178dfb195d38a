/* SPDX-License-Identifier: MIT */

/* Rounds each count of fragment shader invocations up to whole blocks of 4 by
 * 4, as a GPU may and as llvmpipe did in Mesa 22.3. A count then shows whether
 * it came from that query or from an occlusion query. Like fake_disjoint.c, it
 * is preloaded under the name of a GL library, so it passes for the system's.
 */

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#define BLOCK       16
#define MAX_QUERIES 65536

typedef __eglMustCastToProperFunctionPointerType any_function;

#define REAL(name) ((__typeof__(&(name)))real(#name))

static bool counts_fragments[MAX_QUERIES];

static any_function
real(const char *name)
{
   return ((__typeof__(&eglGetProcAddress))dlsym(RTLD_NEXT,
                                                 "eglGetProcAddress"))(name);
}

static GLuint64
rounded(GLuint query, GLenum name, GLuint64 value)
{
   return name == GL_QUERY_RESULT && counts_fragments[query % MAX_QUERIES]
             ? (value + BLOCK - 1) / BLOCK * BLOCK
             : value;
}

static void
begin_query(GLenum target, GLuint query)
{
   counts_fragments[query % MAX_QUERIES] =
      target == GL_FRAGMENT_SHADER_INVOCATIONS;
   REAL(glBeginQuery)(target, query);
}

static void
get_result(GLuint query, GLenum name, GLuint64 *value)
{
   REAL(glGetQueryObjectui64v)(query, name, value);
   *value = rounded(query, name, *value);
}

void
glBeginQuery(GLenum target, GLuint query)
{
   begin_query(target, query);
}

void
glGetQueryObjectuiv(GLuint query, GLenum name, GLuint *value)
{
   REAL(glGetQueryObjectuiv)(query, name, value);
   *value = rounded(query, name, *value);
}

any_function
eglGetProcAddress(const char *name)
{
   if (strcmp(name, "glBeginQuery") == 0)
      return (any_function)begin_query;
   return strcmp(name, "glGetQueryObjectui64v") == 0 ? (any_function)get_result
                                                     : real(name);
}
