/* SPDX-License-Identifier: MIT */

/*
 * Something to profile. It knows nothing of counters, and only names its
 * programs and passes through KHR_debug. One draw makes some frames slow:
 *
 *    crocus-perf run -o report.html -- build/examples/slow_frames
 */

#include <stdio.h>
#include <stdlib.h>

#include "scene.h"

#define FRAMES        120
#define SHADOW_MAP_PX 512

static const char *const vertex_source =
   "#version 130\n"
   "void main() {\n"
   "   int corner = gl_VertexID % 3;\n"
   "   gl_Position = vec4(vec2(corner == 1, corner == 2) * 2.0 - 1.0, 0, 1);\n"
   "}\n";

static GLuint
make_program(const char *label, const char *color)
{
   const char *const fragment_source[] = {
      "#version 130\nvoid main() { vec4 color = gl_FragCoord;", color,
      "gl_FragColor = color; }"};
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
      make_program("terrain", "color = fract(color / 64.0);");
   const GLuint water = make_program(
      "water", "for (int i = 0; i < 30; i++) color = sin(color.yzwx + color);");

   for (int frame = 0; frame < FRAMES; frame++) {
      const int triangles = 100 + abs(frame % 80 - 40) * 5;
      begin_pass("shadows", shadow_map);
      draw(depth, triangles);
      glPopDebugGroup();

      begin_pass("scene", 0);
      draw(terrain, triangles);
      if (frame >= 30 && frame < 100)
         draw(water, 2);
      glPopDebugGroup();
      scene_present();
   }
   scene_destroy();
   return EXIT_SUCCESS;
}
