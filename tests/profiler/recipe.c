/* SPDX-License-Identifier: MIT */

/*
 * Frames made of steps, for mixing the causes of slowness.
 *
 * Usage: recipe FRAMES [FRAME:][^]STEP[=AMOUNT]...
 *
 * A step with a frame's number is taken in that frame alone. A step with "^"
 * lasts until it outweighs the rest of the frame: see outweigh.h.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "outweigh.h"
#include "subject.h"

#define TEXTURE_PX           4096
#define LEAST_OUTWEIGHING_MS 40

static struct window window, worker;
static int frame;
static void *pixels;

struct program {
   const char *label;
   const char *vertex;
   const char *fragment;
   GLuint name;
};

#define SPECKS                                                                 \
   "position = position * 0.004 + sin(float(gl_VertexID / 3) * vec2(1, 2));"

static void
draw_with(struct program *program, int vertices)
{
   if (!program->name) {
      program->name = use_program(program->vertex, program->fragment);
      glObjectLabel(GL_PROGRAM, program->name, -1, program->label);
   }
   glUseProgram(program->name);
   draw(vertices);
}

/* The same shaders under a new name for each draw. */
static void
make_anew(int count)
{
   for (int i = 0; i < count; i++)
      draw_with(&(struct program){.label = "anew"}, 3);
}

static void
shade(int triangles)
{
   static struct program program = {.label = "shade",
                                    .fragment =
                                       "for (int i = 0; i < 150; i++) color = "
                                       "sin(color * 3.0 + gl_FragCoord);"};
   draw_with(&program, 3 * triangles);
}

static void
fill(int triangles)
{
   static struct program program = {.label = "fill"};
   draw_with(&program, 3 * triangles);
}

/* Two draws that look alike. One is off the screen, and `place` says which. */
static void
twins(int place)
{
   static struct program program = {.label = "twins",
                                    .vertex = "position.x += knob;",
                                    .fragment =
                                       "for (int i = 0; i < 150; i++) color = "
                                       "sin(color * 3.0 + gl_FragCoord);"};
   if (!program.name)
      draw_with(&program, 0);
   for (int i = 0; i < 2; i++) {
      glProgramUniform1f(program.name,
                         glGetUniformLocation(program.name, "knob"),
                         i == place ? 10 : 0);
      draw_with(&program, 3);
   }
}

/* No triangle covers a pixel. */
static void
transform(int triangles)
{
   static struct program program = {
      .label = "transform",
      .vertex = "for (int i = 0; i < 150; i++) position = sin(position.yx + "
                "gl_VertexID); position += 5.0;"};
   draw_with(&program, 3 * triangles);
}

/* Each triangle lies in the window, between the centres of its pixels. */
static void
draw_slivers(int triangles)
{
   static struct program program = {.label = "slivers",
                                    .vertex = "position *= 0.001;"};
   draw_with(&program, 3 * triangles);
}

/* Draws that are too short, each by itself, to stand out from plain calls. */
static void
transform_in_parts(int count)
{
   while (count--)
      transform(100);
}

/* A geometry shader makes 8,192 costly vertices of each triangle. */
static void
amplify(int triangles)
{
   static const char *const source =
      "#version 400\n"
      "layout(triangles, invocations = 32) in;"
      "layout(triangle_strip, max_vertices = 256) out;"
      "void main() { vec4 at = gl_in[0].gl_Position + gl_InvocationID;"
      "for (int i = 0; i < 256; i++) {"
      "   for (int j = 0; j < 200; j++) at = sin(at.yzwx + 1.0);"
      "   gl_Position = vec4(at.xy * 0.02, 0, 1); EmitVertex(); } }";
   static struct program program = {.label = "amplify"};
   if (!program.name) {
      draw_with(&program, 0);
      const GLuint shader = glCreateShader(GL_GEOMETRY_SHADER);
      glShaderSource(shader, 1, &source, NULL);
      glCompileShader(shader);
      glAttachShader(program.name, shader);
      glLinkProgram(program.name);
   }
   draw_with(&program, 3 * triangles);
}

static void
call_often(int count)
{
   static struct program program = {.label = "specks", .vertex = SPECKS};
   for (int i = 0; i < count; i++)
      draw_with(&program, 3);
}

/* As culling would, puts another number of draws ahead in each frame. */
static void
cull(int most)
{
   call_often(frame % most);
}

static void
clear(int count)
{
   while (count--)
      glClear(GL_COLOR_BUFFER_BIT);
}

static void
work(int duration_ms)
{
   FOR_MS(CLOCK_MONOTONIC, duration_ms) {
      /* A loop that only read the clock would resemble a frame limiter. */
      for (volatile int step = 0; step < 10000; step++)
         continue;
   }
}

static void
doze(int duration_ms)
{
   usleep(1000 * duration_ms);
}

static void
bind_texture(void)
{
   if (pixels)
      return;
   pixels = calloc((size_t)TEXTURE_PX * TEXTURE_PX, 4);
   require(pixels, "allocate a texture");
   glBindTexture(GL_TEXTURE_2D, 1);
   glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, TEXTURE_PX, TEXTURE_PX);
}

static void
upload(int count)
{
   bind_texture();
   while (count--)
      glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, TEXTURE_PX, TEXTURE_PX, GL_RGBA,
                      GL_UNSIGNED_BYTE, pixels);
}

static void
download(int count)
{
   bind_texture();
   while (count--)
      glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

/* One look-up for each pixel, far from that of its neighbour. */
static void
sample(int triangles)
{
   static struct program program = {
      .label = "sample",
      .fragment = "color = texture(image, gl_FragCoord.yx * 0.377);"};
   bind_texture();
   draw_with(&program, 3 * triangles);
}

/* The driver first waits for the draws that read the texture. */
static void
change_one_texel(int unused)
{
   bind_texture();
   glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                   pixels);
}

static void
read_pixels(int size_px)
{
   static char picture[SIZE_PX * SIZE_PX * 4];
   glReadPixels(0, 0, size_px, size_px, GL_RGBA, GL_UNSIGNED_BYTE, picture);
}

static void
finish(int unused)
{
   glFinish();
}

static void
draw_in_worker(int triangles)
{
   if (!worker.context)
      worker = open_window(EGL_OPENGL_API);
   make_current(&worker);
   draw(3 * triangles);
   glFinish();
   make_current(&window);
}

/* Draws nothing into a framebuffer whose name was never used before. */
static void
use_new_framebuffers(int count)
{
   static GLuint name;
   if (!name) {
      glBindRenderbufferEXT(GL_RENDERBUFFER, 1);
      glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
   }
   while (count--) {
      glBindFramebufferEXT(GL_FRAMEBUFFER, ++name);
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                GL_RENDERBUFFER, 1);
      draw(0);
      glDeleteFramebuffers(1, &name);
   }
}

static void
push_group(int number)
{
   char name[32];
   snprintf(name, sizeof(name), "group %d", number);
   glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void
pop_group(int unused)
{
   glPopDebugGroup();
}

static void
say_ready(int unused)
{
   puts("ready");
   fflush(stdout);
}

static void
crash_now(int unused)
{
   abort();
}

static const struct step {
   const char *name;
   void (*take)(int amount);
} steps[] = {
   {"shade", shade},
   {"fill", fill},
   {"twins", twins},
   {"anew", make_anew},
   {"transform", transform},
   {"parts", transform_in_parts},
   {"amplify", amplify},
   {"sample", sample},
   {"texel", change_one_texel},
   {"slivers", draw_slivers},
   {"calls", call_often},
   {"cull", cull},
   {"clear", clear},
   {"work", work},
   {"sleep", doze},
   {"upload", upload},
   {"download", download},
   {"read", read_pixels},
   {"finish", finish},
   {"worker", draw_in_worker},
   {"framebuffers", use_new_framebuffers},
   {"push", push_group},
   {"pop", pop_group},
   {"ready", say_ready},
   {"abort", crash_now},
   {"exit", exit},
   {0},
};

static void
outweigh_with(const struct step *step, int amount)
{
   const double duration_ms = outweigh_begin_cause(LEAST_OUTWEIGHING_MS);
   if (step->take == doze) {
      doze((int)duration_ms);
   } else {
      FOR_MS(CLOCK_PROCESS_CPUTIME_ID, duration_ms)
         step->take(amount);
   }
   outweigh_end_cause();
}

static void
take_step(const char *word)
{
   const char *colon = strchr(word, ':');
   if (colon && strtol(word, NULL, 10) != frame)
      return;

   const char *name = colon ? colon + 1 : word;
   const bool outweighs = name[0] == '^';
   name += outweighs;
   const size_t length = strcspn(name, "=");
   for (const struct step *step = steps; step->name; step++) {
      if (strlen(step->name) == length &&
          strncmp(step->name, name, length) == 0) {
         const int amount = name[length] ? number(name + length + 1) : 1;
         if (outweighs)
            outweigh_with(step, amount);
         else
            step->take(amount);
         return;
      }
   }
   require(false, "find that step");
}

int
main(int argc, char **argv)
{
   require(argc > 1, "find the number of frames");
   open_display();
   window = open_window(EGL_OPENGL_API);
   glEnable(GL_BLEND);
   glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

   for (frame = 0; frame < number(argv[1]); frame++) {
      for (int i = 2; i < argc; i++)
         take_step(argv[i]);
      swap(&window);
      outweigh_end_frame();
   }
   require(glGetError() == GL_NO_ERROR, "draw without an error");
   return EXIT_SUCCESS;
}
