/* SPDX-License-Identifier: MIT */

/* The headless window that the test programs draw to. */

#include "subject.h"

#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>

EGLDisplay display;

void
require(bool holds, const char *what)
{
   if (!holds) {
      fprintf(stderr, "subject: cannot %s\n", what);
      exit(99);
   }
}

int
number(const char *text)
{
   require(text, "do without a number");
   return text ? (int)strtol(text, NULL, 10) : 0;
}

static void
attach(GLuint program, GLenum stage, const char *start, const char *body,
       const char *end)
{
   const char *sources[] = {
      eglQueryAPI() == EGL_OPENGL_API ? "#version 130\n" : "#version 300 es\n",
      "precision highp float; uniform sampler2D image; uniform float knob;\n",
      start, body, end};
   const GLuint shader = glCreateShader(stage);
   glShaderSource(shader, 5, sources, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
}

GLuint
use_program(const char *vertex, const char *fragment)
{
   /* Every triangle is the lower left half of the viewport. */
   const GLuint program = glCreateProgram();
   attach(program, GL_VERTEX_SHADER,
          "void main() { int corner = gl_VertexID % 3;"
          "vec2 position = vec2(corner == 1, corner == 2) * 2.0 - 1.0;",
          vertex ? vertex : "", "gl_Position = vec4(position, 0, 1); }");
   attach(program, GL_FRAGMENT_SHADER,
          "out vec4 color; void main() { color = vec4(0.5);",
          fragment ? fragment : "", "}");
   glLinkProgram(program);

   GLint linked;
   glGetProgramiv(program, GL_LINK_STATUS, &linked);
   require(linked, "link a program");
   glUseProgram(program);
   return program;
}

void
make_current(const struct window *window)
{
   const struct window none = {EGL_NO_CONTEXT, EGL_NO_SURFACE};
   window = window ? window : &none;
   require(eglMakeCurrent(display, window->surface, window->surface,
                          window->context),
           "make a context current");
}

struct window
open_window_with(EGLenum api, const EGLint *attributes, EGLContext shared)
{
   const EGLint wanted[] = {
      EGL_SURFACE_TYPE,    EGL_PBUFFER_BIT, EGL_RED_SIZE, 8,
      EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,  EGL_NONE};
   const EGLint size[] = {EGL_WIDTH, SIZE_PX, EGL_HEIGHT, SIZE_PX, EGL_NONE};
   EGLConfig config = NULL;
   EGLint count = 0;
   require(eglBindAPI(api) &&
              eglChooseConfig(display, wanted, &config, 1, &count) && count,
           "find a config");

   const struct window window = {
      eglCreateContext(display, config, shared, attributes),
      eglCreatePbufferSurface(display, config, size),
   };
   require(window.context, "create a context");
   make_current(&window);
   return window;
}

struct window
open_window(EGLenum api)
{
   const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
   const struct window window = open_window_with(api, version, EGL_NO_CONTEXT);
   use_program(NULL, NULL);
   return window;
}

void
swap(const struct window *window)
{
   /* Swapping a pbuffer submits nothing. */
   glFlush();
   eglSwapBuffers(display, window->surface);
}

void
draw(int vertices)
{
   glDrawArrays(GL_TRIANGLES, 0, vertices);
}

void
open_display(void)
{
   display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
   require(eglInitialize(display, NULL, NULL), "initialise EGL");
}
