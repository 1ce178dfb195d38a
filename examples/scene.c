/* SPDX-License-Identifier: MIT */

#include "scene.h"

#include <stddef.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#define SIZE_PX 512

static const char *const vertex_source =
   "#version 130\n"
   "void main() {\n"
   "   float angle = 2.1 * gl_VertexID + 0.01 * (gl_VertexID / 3);\n"
   "   gl_Position = vec4(cos(angle), sin(angle), 0.0, 1.0);\n"
   "}\n";

static const char *const fragment_source =
   "#version 130\n"
   "void main() {\n"
   "   gl_FragColor = vec4(fract(gl_FragCoord.xy / 64.0), 0.5, 1.0);\n"
   "}\n";

static EGLDisplay display;
static EGLSurface surface;
static EGLContext context;

static void
attach_shader(GLuint program, GLenum stage, const char *source)
{
   const GLuint shader = glCreateShader(stage);
   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
   glDeleteShader(shader);
}

bool
scene_create(void)
{
   static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                                   EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                   EGL_NONE};
   static const EGLint size[] = {EGL_WIDTH, SIZE_PX, EGL_HEIGHT, SIZE_PX,
                                 EGL_NONE};
   EGLConfig config;
   EGLint configs;

   display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA,
                                   EGL_DEFAULT_DISPLAY, NULL);
   if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
       !eglChooseConfig(display, wanted, &config, 1, &configs) || configs == 0)
      return false;

   surface = eglCreatePbufferSurface(display, config, size);
   context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
   if (!context || !eglMakeCurrent(display, surface, surface, context))
      return false;

   const GLuint program = glCreateProgram();
   attach_shader(program, GL_VERTEX_SHADER, vertex_source);
   attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
   glLinkProgram(program);
   glUseProgram(program);
   return true;
}

void
scene_draw(int triangles)
{
   glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
}

void
scene_present(void)
{
   /* Swapping a pbuffer submits nothing. */
   glFlush();
   eglSwapBuffers(display, surface);
}

void
scene_destroy(void)
{
   eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
   eglDestroyContext(display, context);
   eglDestroySurface(display, surface);
   eglTerminate(display);
}
