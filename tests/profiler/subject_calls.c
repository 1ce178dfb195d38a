/* SPDX-License-Identifier: MIT */

/* Scenarios about what a frame holds: kinds of call, contexts, and draw state.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "subject.h"

#define PROC(type, name) ((type)eglGetProcAddress(#name))

static GLuint
make_texture(GLenum format, int size_px)
{
   GLuint texture;
   glCreateTextures(GL_TEXTURE_2D, 1, &texture);
   glTextureStorage2D(texture, 2, format, size_px, size_px);
   return texture;
}

/* One frame with the rarer calls that give the GPU work. */
void
rare_work(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint first = make_texture(GL_RGBA8, 8),
                second = make_texture(GL_RGBA8, 8);
   GLuint buffer;
   glCreateBuffers(1, &buffer);
   glNamedBufferData(buffer, 64, NULL, GL_STATIC_DRAW);

   PROC(PFNGLMULTIMODEDRAWARRAYSIBMPROC, glMultiModeDrawArraysIBM)
   ((const GLenum[]){GL_TRIANGLES}, (const GLint[]){0}, (const GLsizei[]){6}, 1,
    0);
   glUseProgram(0);
   glWindowPos2i(1, 1);
   glBitmap(8, 1, 0, 0, 0, 0, (const GLubyte[4]){0xff});
   glCopyTextureSubImage2D(first, 0, 0, 0, 0, 0, 8, 8);
   glClearTexImage(first, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
   glCopyImageSubData(first, GL_TEXTURE_2D, 0, 0, 0, 0, second, GL_TEXTURE_2D,
                      0, 0, 0, 0, 8, 8, 1);
   glGenerateTextureMipmap(first);
   glCopyNamedBufferSubData(buffer, buffer, 0, 32, 32);
   swap(&window);
   require(glGetError() == GL_NO_ERROR, "do the rarer work");
}

/* Three frames of GLES 1, with one glDrawTex each. */
void
draw_tex(char **arguments)
{
   typedef void draw_tex_function(GLint x, GLint y, GLint z, GLint width,
                                  GLint height);
   const struct window window =
      open_window_with(EGL_OPENGL_ES_API, NULL, EGL_NO_CONTEXT);
   for (int frame = 0; frame < 3; frame++) {
      PROC(draw_tex_function *, glDrawTexiOES)(0, 0, 0, 4, 4);
      swap(&window);
   }
   require(glGetError() == GL_NO_ERROR, "draw a texture");
}

/* FRAMES VERTICES: in each frame the window's context draws 30 vertices, and a
 * second one, which never swaps, the number given.
 */
void
helper_context(char **arguments)
{
   const struct window helper = open_window(EGL_OPENGL_API);
   const struct window window = open_window(EGL_OPENGL_API);
   for (int frame = number(arguments[0]); frame > 0; frame--) {
      draw(30);
      if (number(arguments[1])) {
         make_current(&helper);
         draw(number(arguments[1]));
         make_current(&window);
      }
      swap(&window);
   }
}

/* A program is linked and labelled in one context, and drawn in another. */
void
shared_program(char **arguments)
{
   const struct window loader = open_window(EGL_OPENGL_API);
   const GLuint program = use_program(NULL, "color.z = 0.125;");
   glObjectLabel(GL_PROGRAM, program, -1, "from the loader");
   glFinish();

   const struct window window =
      open_window_with(EGL_OPENGL_API, NULL, loader.context);
   glUseProgram(program);
   draw(3);
   swap(&window);
}

/* The second frame uploads 4096 + 1000 + 500 bytes, and reads 1200 + 16384. */
void
transfers(char **arguments)
{
   static char bytes[16384];
   const struct window window = open_window(EGL_OPENGL_API);
   draw(3);
   swap(&window);

   GLuint texture, buffer;
   glGenTextures(1, &texture);
   glBindTexture(GL_TEXTURE_2D, texture);
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 64, 0, GL_RGBA,
                GL_UNSIGNED_BYTE, NULL);
   glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 16, 16, GL_RGBA, GL_FLOAT, bytes);
   glGenBuffers(1, &buffer);
   glBindBuffer(GL_ARRAY_BUFFER, buffer);
   glBufferData(GL_ARRAY_BUFFER, 1000, bytes, GL_STREAM_DRAW);
   memset(glMapBufferRange(GL_ARRAY_BUFFER, 0, 500, GL_MAP_WRITE_BIT), 1, 500);
   glUnmapBuffer(GL_ARRAY_BUFFER);

   glReadPixels(0, 0, 20, 20, GL_RGB, GL_UNSIGNED_BYTE, bytes);
   glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
   swap(&window);
}

static GLint
integer(GLenum name)
{
   GLint value = 0;
   glGetIntegerv(name, &value);
   return value;
}

/* Three frames. Each blends a texture of 32 by 32, on unit 2, into a target of
 * 64 by 64 with depth, and then draws to the window. Prints the state in
 * between.
 */
void
textured(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint color = make_texture(GL_RGBA16F, 64),
                image = make_texture(GL_RG8, 32);
   GLuint target;
   glCreateFramebuffers(1, &target);
   glNamedFramebufferTexture(target, GL_COLOR_ATTACHMENT0, color, 0);
   glNamedFramebufferTexture(target, GL_DEPTH_ATTACHMENT,
                             make_texture(GL_DEPTH_COMPONENT24, 64), 0);
   glClearTexImage(color, 0, GL_RGBA, GL_FLOAT, NULL);
   for (int level = 0; level < 2; level++)
      glClearTexImage(image, level, GL_RG, GL_FLOAT, (const float[]){1, 0.5f});
   glObjectLabel(GL_TEXTURE, image, -1, "bricks");
   glBindTextureUnit(2, image);

   const GLuint plain = integer(GL_CURRENT_PROGRAM);
   const GLuint program =
      use_program(NULL, "color = texture(image, gl_FragCoord.xy);");
   glUniform1i(glGetUniformLocation(program, "image"), 2);
   glBlendFunc(GL_ONE, GL_ONE);
   glEnable(GL_SCISSOR_TEST);
   glPixelStorei(GL_UNPACK_SKIP_ROWS, 7);

   for (int frame = 0; frame < 3; frame++) {
      glBindFramebuffer(GL_FRAMEBUFFER, target);
      glEnable(GL_BLEND);
      glUseProgram(program);
      draw(3);

      float pixel[4];
      glReadPixels(1, 1, 1, 1, GL_RGBA, GL_FLOAT, pixel);
      printf("red %g, framebuffers %d %d, unit %#x, scissor %d, skip %d, error "
             "%#x\n",
             pixel[0], integer(GL_DRAW_FRAMEBUFFER_BINDING) == (GLint)target,
             integer(GL_READ_FRAMEBUFFER_BINDING) == (GLint)target,
             integer(GL_ACTIVE_TEXTURE), glIsEnabled(GL_SCISSOR_TEST),
             integer(GL_UNPACK_SKIP_ROWS), glGetError());

      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      glDisable(GL_BLEND);
      glUseProgram(plain);
      draw(3);
      swap(&window);
   }
}

static void
use_counting_program(void)
{
   const GLuint program = glCreateShaderProgramv(
      GL_VERTEX_SHADER, 1,
      (const char *[]){
         "#version 430\n"
         "layout(binding = 0) buffer counter { uint count; };"
         "void main() { atomicAdd(count, 1u); gl_Position = vec4(0); }"});
   glUseProgram(program);
}

static void
use_feedback_program(void)
{
   const GLuint program = integer(GL_CURRENT_PROGRAM);
   glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"},
                               GL_INTERLEAVED_ATTRIBS);
   glLinkProgram(program);
   glBeginTransformFeedback(GL_TRIANGLES);
}

/* buffer|feedback|query: three frames whose one draw has that side effect.
 * Prints what it has left.
 */
void
side_effect(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   GLuint buffer, query, words[256] = {0}, sum = 0;
   glCreateBuffers(1, &buffer);
   glNamedBufferData(buffer, sizeof(words), words, GL_DYNAMIC_READ);
   glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
   glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
   glGenQueries(1, &query);

   const char kind = arguments[0][0];
   if (kind == 'b')
      use_counting_program();
   else if (kind == 'f')
      use_feedback_program();
   else
      glBeginQuery(GL_SAMPLES_PASSED, query);

   for (int frame = 0; frame < 3; frame++) {
      draw(3);
      swap(&window);
   }

   if (kind == 'f')
      glEndTransformFeedback();
   if (kind == 'q') {
      glEndQuery(GL_SAMPLES_PASSED);
      glGetQueryObjectuiv(query, GL_QUERY_RESULT, &sum);
   }
   glMemoryBarrier(GL_ALL_BARRIER_BITS);
   glGetNamedBufferSubData(buffer, 0, sizeof(words), words);
   for (int i = 0; i < 256; i++)
      sum += words[i] / (kind == 'f' ? 1 << 20 : 1);
   printf("left %u, error %#x\n", sum, glGetError());
}

/* fresh-targets|no-swap COUNT: so many empty draws, each in a frame and to a
 * framebuffer of its own, or all in one frame. Prints its peak of memory in kB.
 */
void
many(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint color = make_texture(GL_RGBA8, 4);
   for (int i = number(arguments[1]); i > 0; i--) {
      GLuint target = 0;
      if (arguments[0][0] == 'f') {
         glCreateFramebuffers(1, &target);
         glNamedFramebufferTexture(target, GL_COLOR_ATTACHMENT0, color, 0);
         glBindFramebuffer(GL_FRAMEBUFFER, target);
      }
      draw(0);
      if (target) {
         glDeleteFramebuffers(1, &target);
         swap(&window);
      }
   }

   struct rusage usage;
   getrusage(RUSAGE_SELF, &usage);
   printf("%ld\n", usage.ru_maxrss);
}

/* Draws a frame of 3 vertices every 5 ms, for ever. */
void
endless(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   for (int frame = 0;; frame++) {
      draw(3);
      swap(&window);
      usleep(5000);
      printf("frame %d\n", frame);
      fflush(stdout);
   }
}

/* Makes 30 objects of each kind between a glFlush() and a glFinish(), and then
 * draws with further ones.
 */
void
renamed(char **arguments)
{
   const struct window window = open_window(EGL_OPENGL_API);
   GLuint names[30];
   glFlush();
   glCreateTextures(GL_TEXTURE_2D, 30, names);
   glCreateFramebuffers(30, names);
   for (int i = 0; i < 30; i++)
      glCreateProgram();
   glFinish();

   glCreateFramebuffers(2, names);
   glNamedFramebufferTexture(names[1], GL_COLOR_ATTACHMENT0,
                             make_texture(GL_RGBA8, 8), 0);
   glBindFramebuffer(GL_FRAMEBUFFER, names[1]);
   glBindTextureUnit(0, make_texture(GL_RGBA8, 8));
   use_program(NULL, "color = texture(image, gl_FragCoord.xy);");
   for (int frame = 0; frame < 2; frame++) {
      glClear(GL_COLOR_BUFFER_BIT);
      draw(3);
      swap(&window);
   }
}
