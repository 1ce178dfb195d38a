/* SPDX-License-Identifier: MIT */

/* Work for the GPU. */

#include "client.h"

#include <stdlib.h>

#define TARGET_WIDTH_PX  2048
#define TARGET_HEIGHT_PX 64

/* A new context deals out names from 1. */
#define DRAW_PROGRAM    1
#define COMPUTE_PROGRAM 2

static void
attach_shader(GLuint program, GLenum stage, const char *source)
{
   const GLuint shader = glCreateShader(stage);
   glShaderSource(shader, 1, &source, NULL);
   glCompileShader(shader);
   glAttachShader(program, shader);
   glDeleteShader(shader);
}

static void
bind_new_framebuffer(GLenum target)
{
   GLuint framebuffer, color;

   glGenRenderbuffers(1, &color);
   glBindRenderbuffer(GL_RENDERBUFFER, color);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, TARGET_WIDTH_PX,
                         TARGET_HEIGHT_PX);
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(target, framebuffer);
   glFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                             color);
}

void
work_set_up(void)
{
   const GLuint draw_program = glCreateProgram();
   if (draw_program != DRAW_PROGRAM || glCreateProgram() != COMPUTE_PROGRAM)
      die("programs do not have the expected names");

   attach_shader(DRAW_PROGRAM, GL_VERTEX_SHADER,
                 "void main() { gl_Position = gl_Vertex; }");
   attach_shader(DRAW_PROGRAM, GL_FRAGMENT_SHADER,
                 "void main() { gl_FragColor = fract(gl_FragCoord / 64.0); }");
   glLinkProgram(DRAW_PROGRAM);
   glUseProgram(DRAW_PROGRAM);

   bind_new_framebuffer(GL_READ_FRAMEBUFFER);
   bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
   glViewport(0, 0, TARGET_WIDTH_PX, TARGET_HEIGHT_PX);
}

/* draw VERTICES INSTANCES */
static void
draw(struct call *call)
{
   const GLsizei vertices = take_number(call);
   const GLsizei instances = take_number(call);

   if (instances == 1)
      glDrawArrays(GL_TRIANGLES, 0, vertices);
   else
      glDrawArraysInstanced(GL_TRIANGLES, 0, vertices, instances);
}

/* draw-indexed VERTICES INSTANCES */
static void
draw_indexed(struct call *call)
{
   const GLsizei vertices = take_number(call);
   GLushort *indices = allocate(vertices, sizeof(*indices));

   glDrawElementsInstanced(GL_TRIANGLES, vertices, GL_UNSIGNED_SHORT, indices,
                           take_number(call));
   free(indices);
}

/* dispatch GROUPS, of 24 invocations each */
static void
dispatch(struct call *call)
{
   GLint linked;
   glGetProgramiv(COMPUTE_PROGRAM, GL_LINK_STATUS, &linked);
   if (!linked) {
      attach_shader(COMPUTE_PROGRAM, GL_COMPUTE_SHADER,
                    "#version 330\n"
                    "#extension GL_ARB_compute_shader : require\n"
                    "layout(local_size_x = 24) in; void main() {}");
      glLinkProgram(COMPUTE_PROGRAM);
   }

   glUseProgram(COMPUTE_PROGRAM);
   glDispatchCompute(take_number(call), 1, 1);
   glUseProgram(DRAW_PROGRAM);
}

/* clear WIDTH HEIGHT */
static void
clear(struct call *call)
{
   const GLsizei width = take_number(call);

   glScissor(0, 0, width, take_number(call));
   glEnable(GL_SCISSOR_TEST);
   glClear(GL_COLOR_BUFFER_BIT);
   glDisable(GL_SCISSOR_TEST);
}

/* blit WIDTH HEIGHT */
static void
blit(struct call *call)
{
   const GLint width = take_number(call);
   const GLint height = take_number(call);

   glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                     GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void
barrier(struct call *call)
{
   glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void
flush(struct call *call)
{
   glFlush();
}

static void
finish(struct call *call)
{
   glFinish();
}

/* Setting a debug callback waits for the driver's thread, and submits nothing.
 */
static void
drain(struct call *call)
{
   glDisable(GL_DEBUG_OUTPUT);
   glEnable(GL_DEBUG_OUTPUT);
}

static void
enable(struct call *call)
{
   glEnable(take_number(call));
}

static void
disable(struct call *call)
{
   glDisable(take_number(call));
}

const struct command work_commands[] = {
   {"draw", draw},         {"flush", flush},     {"draw-indexed", draw_indexed},
   {"dispatch", dispatch}, {"clear", clear},     {"blit", blit},
   {"barrier", barrier},   {"finish", finish},   {"drain", drain},
   {"enable", enable},     {"disable", disable}, {0},
};
