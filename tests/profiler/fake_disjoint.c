/* SPDX-License-Identifier: MIT */

/* Gives llvmpipe a GPU clock that can jump. It is preloaded under the name of a
 * GL library that the subject does not use, so it passes for the system's.
 */

#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>
#include <string.h>

#define GL_GPU_DISJOINT_EXT 0x8FBB

static GLint has_jumped;

void
fake_clock_jump(void)
{
   has_jumped = 1;
}

static __eglMustCastToProperFunctionPointerType
real(const char *name)
{
   return ((__typeof__(&eglGetProcAddress))dlsym(RTLD_NEXT,
                                                 "eglGetProcAddress"))(name);
}

static void
get_integer(GLenum name, GLint *value)
{
   if (name != GL_GPU_DISJOINT_EXT) {
      ((__typeof__(&glGetIntegerv))real("glGetIntegerv"))(name, value);
      return;
   }
   *value = has_jumped;
   has_jumped = 0;
}

void
glGetIntegerv(GLenum name, GLint *value)
{
   get_integer(name, value);
}

__eglMustCastToProperFunctionPointerType
eglGetProcAddress(const char *name)
{
   return strcmp(name, "glGetIntegerv") == 0
             ? (__eglMustCastToProperFunctionPointerType)get_integer
             : real(name);
}
