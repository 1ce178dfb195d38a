/* SPDX-License-Identifier: MIT */

/*
 * Something to profile. It knows nothing of counters, and only names its
 * programs and passes through KHR_debug. It has three faults of real games: a
 * shader that is compiled when it is first needed, a draw that makes a stretch
 * of frames slow, and a large texture that is loaded within one frame.
 *
 *    crocus-perf run -o report.html -- build/examples/slow_frames
 */

#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

#define FRAMES            160
#define FIRST_WATER_FRAME 40
#define LAST_WATER_FRAME  99
#define NEW_LEVEL_FRAME   125
#define SHADOW_MAP_PX     512
#define LEVEL_TEXTURE_PX  2048

static const char *const vertex_source =
   "#version 130\n"
   "void main() {\n"
   "   int corner = gl_VertexID % 3;\n"
   "   gl_Position = vec4(vec2(corner == 1, corner == 2) * 2.0 - 1.0, 0, 1);\n"
   "}\n";

static const char *const waves =
   "   for (int i = 0; i < 30; i++) {\n"
   "      color = sin(color.yzwx + color);\n"
   "      color = normalize(cos(color.zwxy * color) + color);\n"
   "   }\n";

static GLuint
make_program(const char *label, const char *color)
{
   const char *const fragment_source[] = {
      "#version 130\nvoid main() {\n   vec4 color = gl_FragCoord;\n", color,
      "   gl_FragColor = color;\n}\n"};
   const GLuint program = glCreateProgram();
   const GLuint vertex = glCreateShader(GL_VERTEX_SHADER);
   const GLuint fragment = glCreateShader(GL_FRAGMENT_SHADER);
   glShaderSource(vertex, 1, &vertex_source, NULL);
   glShaderSource(fragment, 3, fragment_source, NULL);
   glCompileShader(vertex);
   glCompileShader(fragment);
   glAttachShader(program, vertex);
   glAttachShader(program, fragment);
   glLinkProgram(program);
   glObjectLabel(GL_PROGRAM, program, -1, label);
   return program;
}

static GLuint
make_shadow_map(void)
{
   GLuint framebuffer, storage;
   glGenRenderbuffers(1, &storage);
   glBindRenderbuffer(GL_RENDERBUFFER, storage);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, SHADOW_MAP_PX, SHADOW_MAP_PX);
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                             GL_RENDERBUFFER, storage);
   glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, "shadow map");
   return framebuffer;
}

static void
load_level_texture(void)
{
   static GLubyte pixels[LEVEL_TEXTURE_PX][LEVEL_TEXTURE_PX][4];
   glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, LEVEL_TEXTURE_PX, LEVEL_TEXTURE_PX,
                0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void
begin_pass(const char *name, GLuint framebuffer)
{
   glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glClear(GL_COLOR_BUFFER_BIT);
}

static void
draw(GLuint program, int triangles)
{
   glUseProgram(program);
   scene_draw(triangles);
}

int
main(void)
{
   if (!scene_create()) {
      fputs("slow_frames: EGL finds no GPU\n", stderr);
      return EXIT_FAILURE;
   }

   const GLuint shadow_map = make_shadow_map();
   const GLuint depth = make_program("depth", "");
   const GLuint terrain =
      make_program("terrain", "   color = fract(color / 64.0);\n");
   GLuint water = 0;

   for (int frame = 0; frame < FRAMES; frame++) {
      if (frame == FIRST_WATER_FRAME)
         water = make_program("water", waves);
      if (frame == NEW_LEVEL_FRAME)
         load_level_texture();

      const int triangles = 100 + abs(frame % 80 - 40) * 5;
      begin_pass("shadows", shadow_map);
      draw(depth, triangles);
      glPopDebugGroup();

      begin_pass("scene", 0);
      draw(terrain, triangles);
      if (frame >= FIRST_WATER_FRAME && frame <= LAST_WATER_FRAME)
         draw(water, 2);
      glPopDebugGroup();

      /* A window's swap would wait for the GPU, but a pbuffer's does not. */
      glFinish();
      scene_present();
   }
   scene_destroy();
   return EXIT_SUCCESS;
}
