/* SPDX-License-Identifier: MIT */

/*
 * Small draws that follow each other at once, which is when the layer takes its
 * short cuts: it keeps GL's state from the last draw, and reads a cheaper
 * clock.
 *
 * Usage: close_draws state | close_draws pauses
 */

#include <string.h>
#include <unistd.h>

#include "../support/timed_loops.h"
#include "subject.h"

#define FRAMES    40
#define RUN_DRAWS 300

/* Each of these draws has as many triangles as its place in the frame. */
static void
change_state(const struct window *window)
{
   GLuint programs[2], framebuffer, color;
   for (int i = 0; i < 2; i++) {
      programs[i] = use_program(NULL, i ? "color.r = knob;" : NULL);
      glObjectLabel(GL_PROGRAM, programs[i], -1, i ? "second" : "first");
   }
   glGenRenderbuffers(1, &color);
   glBindRenderbuffer(GL_RENDERBUFFER, color);
   glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 16, 16);
   glGenFramebuffers(1, &framebuffer);
   glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
   glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                             GL_RENDERBUFFER, color);
   const GLuint list = glGenLists(1);
   glNewList(list, GL_COMPILE);
   glUseProgram(programs[0]);
   glEndList();

   for (int frame = 0; frame < FRAMES; frame++) {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      glUseProgram(programs[0]);
      glViewport(0, 0, 8, 8);
      draw(3);
      glUseProgram(programs[1]);
      draw(6);
      glUseProgram(12345); /* GL rejects this one. */
      draw(9);
      glPushAttrib(GL_ALL_ATTRIB_BITS);
      glViewportIndexedf(0, 0, 0, 4, 4);
      draw(12);
      glEnablei(GL_BLEND, 0);
      draw(15);
      glPopAttrib();
      draw(18);
      glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
      draw(21);
      glCallList(list);
      draw(24);
      swap(window);
   }
}

static void
draw_run(void)
{
   for (int i = 0; i < RUN_DRAWS; i++)
      draw(3);
}

static void
compute(void)
{
   FOR_CPU_MS(21)
      continue;
}

/* Three frames have an event between their two runs of draws. */
static void
pause_between_draws(const struct window *window)
{
   const GLuint late = use_program(NULL, "color.r = knob;");
   glObjectLabel(GL_PROGRAM, late, -1, "late");
   use_program(NULL, NULL);
   glViewport(0, 0, 1, 1);

   for (int frame = 0; frame < FRAMES; frame++) {
      draw_run();
      if (frame == 20)
         compute();
      if (frame == 25)
         usleep(20000);
      if (frame == 30)
         glUseProgram(late);
      draw_run();
      swap(window);
   }
}

int
main(int argc, char **argv)
{
   require(argc == 2, "do without a scenario");
   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   if (strcmp(argv[1], "state") == 0)
      change_state(&window);
   else
      pause_between_draws(&window);
}
