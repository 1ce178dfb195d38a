/* SPDX-License-Identifier: MIT */

/* Scenarios about what is drawn. */

#include <string.h>
#include <unistd.h>

#include "subject.h"

/* FRAMES DRAWS VERTICES: each draw has 3 more vertices than the one before, in
 * a cycle of four.
 */
void
frames(char **arguments)
{
   const int count = number(arguments[0]), draws = number(arguments[1]);
   const int vertices = number(arguments[2]);
   const struct window window = open_window(EGL_OPENGL_API);
   glViewport(0, 0, 8, 8);
   for (int frame = 0; frame < count; frame++) {
      for (int i = 0; i < draws; i++)
         draw(vertices + 3 * (i % 4));
      swap(&window);
   }
}

static GLuint
make_texture(int size_px, GLenum format)
{
   GLuint texture;
   glGenTextures(1, &texture);
   glBindTexture(GL_TEXTURE_2D, texture);
   glTexStorage2D(GL_TEXTURE_2D, 1, format, size_px, size_px);
   return texture;
}

static GLuint
make_framebuffer(int size_px, GLenum format)
{
   GLuint framebuffer;
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                          make_texture(size_px, format), 0);
   glViewport(0, 0, size_px, size_px);
   return framebuffer;
}

static void
push_group(const char *name)
{
   glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

/* FRAMES: a shadow pass, then a main pass whose first draw is by far the
 * costliest, and which ends with a dispatch.
 */
void
passes(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint depth = use_program(NULL, NULL);
   const GLuint water = use_program(
      NULL, "for (int i = 0; i < 30; i++) color = sin(color + gl_FragCoord);");
   const GLuint cull = glCreateShaderProgramv(
      GL_COMPUTE_SHADER, 1,
      (const char *[]){
         "#version 420\n"
         "#extension GL_ARB_compute_shader : require\n"
         "#extension GL_ARB_shader_storage_buffer_object : require\n"
         "layout(local_size_x = 8) in;"
         "layout(binding = 0) buffer B { uint sum; };"
         "void main() { atomicAdd(sum, 1u); }"});
   GLuint buffer;
   glGenBuffers(1, &buffer);
   glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
   glBufferData(GL_SHADER_STORAGE_BUFFER, 4, NULL, GL_DYNAMIC_COPY);

   const GLuint shadow_map = make_framebuffer(256, GL_RGBA8);
   glObjectLabel(GL_FRAMEBUFFER, shadow_map, -1, "shadow map");
   glObjectLabel(GL_PROGRAM, depth, -1, "depth");
   glObjectLabel(GL_PROGRAM, water, -1, "water");
   glObjectLabel(GL_PROGRAM, cull, -1, "cull");

   for (int frame = number(arguments[0]); frame > 0; frame--) {
      push_group("shadows");
      glBindFramebuffer(GL_FRAMEBUFFER, shadow_map);
      glClear(GL_COLOR_BUFFER_BIT);
      glUseProgram(depth);
      draw(6);
      glPopDebugGroup();

      push_group("scene");
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      push_group("lake");
      glUseProgram(water);
      glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
      glPopDebugGroup();
      glUseProgram(depth);
      draw(3);
      glPopDebugGroup();

      glUseProgram(cull);
      glDispatchCompute(5, 1, 1);
      swap(&window);
   }
}

/* LABEL...: one draw for each, which is the program's label and the group. */
void
labelled(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   for (; *arguments; arguments++) {
      glObjectLabel(GL_PROGRAM, use_program(NULL, NULL), -1, *arguments);
      push_group(*arguments);
      draw(3);
      glPopDebugGroup();
   }
   swap(&window);
}

static void
begin_end(int vertices)
{
   glBegin(GL_TRIANGLES);
   for (int i = 0; i < vertices; i++)
      glVertex2i(i % 3 == 1, i % 3 == 2);
   glEnd();
}

/* Draws of 3, 6, 12, 9 and 12 vertices, by the oldest means. */
void
immediate(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   glUseProgram(0);
   begin_end(3);
   begin_end(6);

   glNewList(1, GL_COMPILE);
   begin_end(12);
   glEndList();
   glCallList(1);
   glNewList(2, GL_COMPILE_AND_EXECUTE);
   begin_end(9);
   glEndList();
   glCallList(1);
   swap(&window);
   if (glGetError() != GL_NO_ERROR)
      _exit(1);
}

/* A strip of 5, 2 instances of 6, 3 indices, and the same with restart on. */
void
gles(char **arguments)
{
   const GLubyte indices[] = {0, 1, 2};
   const struct window window = open_window(EGL_OPENGL_ES_API);
   glDrawArrays(GL_TRIANGLE_STRIP, 0, 5);
   glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 2);
   glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices);
   glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
   glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices);
   swap(&window);
   if (glGetError() != GL_NO_ERROR)
      _exit(1);
}

/* Three rounds of 3, 6 and 9 vertices, each ended by glFinish() and no swap. */
void
offscreen(char **arguments)
{
   open_window(EGL_OPENGL_API);
   for (int i = 1; i <= 3; i++) {
      draw(3 * i);
      glFinish();
   }
}

/* cpu|vertex|fragment|sampler|memory */
void
bound_by(char **arguments)
{
   const char *unit = arguments[0];
   const struct window window = open_window(EGL_OPENGL_API);
   make_framebuffer(strcmp(unit, "vertex") == 0 ? 8 : 1024, GL_RGBA8);
   make_texture(64, GL_RGBA8);

   if (strcmp(unit, "vertex") == 0)
      use_program("for (int i = 0; i < 20; i++) position = sin(position.yx);",
                  NULL);
   else if (strcmp(unit, "fragment") == 0)
      use_program(NULL, "for (int i = 0; i < 20; i++)"
                        "color = sin(color + gl_FragCoord);");
   else if (strcmp(unit, "sampler") == 0)
      use_program(NULL, "for (int i = 0; i < 8; i++)"
                        "color.x = texture(image, color.xy).x;");

   for (int frame = 0; frame < 6; frame++) {
      if (strcmp(unit, "cpu") == 0)
         usleep(100000);

      /* Enough work to outweigh what a batch costs on a slow CPU. */
      for (int i = 0; i < 40; i++)
         draw(strcmp(unit, "vertex") == 0 ? 30000 : 6);
      swap(&window);
   }
}
