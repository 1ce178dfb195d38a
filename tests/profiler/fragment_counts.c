/* SPDX-License-Identifier: MIT */

/*
 * Draws for which samples passed may or may not equal fragments shaded. Each
 * case is a frame: a triangle that covers the target, and then small ones that
 * overlap at several depths, under the case's state.
 *
 * Usage: fragment_counts [samples|fragments]
 *
 * With an argument it counts that for each draw, in a query of its own, and
 * prints a line for each case.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "subject.h"

#define SMALL_DRAWS 5

static GLenum counted;

static const struct test_case {
   const char *name;
   const char *fragment;
   GLenum enabled; /* from the second draw on */
   GLenum depth_function;
   GLsizei samples;
   bool masks_color;
   bool masks_depth;
   bool starts_small;
} cases[] = {
   {.name = "plain"},
   {"blend", .enabled = GL_BLEND},
   {"depth", .enabled = GL_DEPTH_TEST},
   {"depth-equal", .enabled = GL_DEPTH_TEST, .depth_function = GL_EQUAL},
   {"depth-greater", .enabled = GL_DEPTH_TEST, .depth_function = GL_GREATER},
   {"depth-unwritten", .enabled = GL_DEPTH_TEST, .masks_depth = true},
   {"discard", .fragment = "if (knob < 1.0 && gl_FragCoord.x < 9.0) discard;"},
   {"depth-written", "gl_FragDepth = gl_FragCoord.x / 99.0;",
    .enabled = GL_DEPTH_TEST},
   {"alpha-test", .enabled = GL_ALPHA_TEST},
   {"stencil", .enabled = GL_STENCIL_TEST},
   {"no-color", .masks_color = true},
   {"multisample", .samples = 4},
   {"starts-small", .starts_small = true},
   {0},
};

static void
attach(GLenum attachment, GLenum format, GLsizei samples)
{
   GLuint image;
   glGenRenderbuffers(1, &image);
   glBindRenderbuffer(GL_RENDERBUFFER, image);
   glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, 64, 64);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                             image);
}

static void
draw_counted(GLint knob, float size, double depth)
{
   GLuint query = 0, count = 0;
   glUniform1f(knob, size);
   glDepthRange(depth, depth);
   if (counted) {
      glGenQueries(1, &query);
      glBeginQuery(counted, query);
   }
   draw(3);
   if (counted) {
      glEndQuery(counted);
      glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
      printf(" %u", count);
   }
}

static void
run_case(const struct test_case *test)
{
   GLuint target;
   glGenFramebuffers(1, &target);
   glBindFramebuffer(GL_FRAMEBUFFER, target);
   attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, test->samples);
   attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, test->samples);
   const GLint knob = glGetUniformLocation(
      use_program("position = (position + 1.0) * knob - 1.0;", test->fragment),
      "knob");

   glPushAttrib(GL_ALL_ATTRIB_BITS);
   glViewport(0, 0, 256, 256);
   glClearDepth(0.5);
   glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
   if (test->enabled == GL_BLEND)
      glEnable(GL_BLEND);
   draw_counted(knob, test->starts_small ? 0.075f : 1, 0.5);

   /* The profiler reads its results here. */
   glFinish();

   if (test->enabled)
      glEnable(test->enabled);
   glDepthFunc(test->depth_function ? test->depth_function : GL_LESS);
   glDepthMask(!test->masks_depth);
   glAlphaFunc(GL_LESS, 0.25f);
   glStencilFunc(GL_EQUAL, 0, 0xff);
   glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
   if (test->masks_color)
      glColorMask(false, false, false, false);

   static const double depths[SMALL_DRAWS] = {0.2, 0.4, 0.5, 0.8, 0.3};
   for (int i = 0; i < SMALL_DRAWS; i++)
      draw_counted(knob, 0.053f + 0.033f * (float)i, depths[i]);
   glPopAttrib();
}

int
main(int argc, char **argv)
{
   if (argc > 1)
      counted = strcmp(argv[1], "samples") == 0
                   ? GL_SAMPLES_PASSED
                   : GL_FRAGMENT_SHADER_INVOCATIONS;

   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   for (const struct test_case *test = cases; test->name; test++) {
      printf("%s", test->name);
      run_case(test);
      swap(&window);
      printf("\n");
   }
   require(glGetError() == GL_NO_ERROR, "draw the cases");
   return EXIT_SUCCESS;
}
