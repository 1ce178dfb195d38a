/* SPDX-License-Identifier: MIT */

/* The load that shows what measuring a draw costs: one small triangle each,
 * with a uniform changed between them. Prints the time for a frame.
 *
 * Usage: small_draws FRAMES DRAWS [BUSY_US]
 *
 * Without BUSY_US, two frames are in flight. With it, the program computes for
 * that long at the start of each frame, and waits in glFinish() at the end, so
 * that the GPU's work and the CPU's cannot hide each other's cost.
 */

#include <stdint.h>
#include <stdio.h>

#include "../support/timed_loops.h"
#include "subject.h"

#define WARM_UP_FRAMES   10
#define FRAMES_IN_FLIGHT 2

/* A window's swap would hold the program back like this. */
static void
wait_for_earlier_frame(GLsync *fence)
{
   if (*fence) {
      glClientWaitSync(*fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
      glDeleteSync(*fence);
   }
   *fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

int
main(int argc, char **argv)
{
   require(argc == 3 || argc == 4, "do without FRAMES and DRAWS");
   const int frame_count = number(argv[1]), draw_count = number(argv[2]);
   const bool finishes = argc == 4;
   const int busy_us = finishes ? number(argv[3]) : 0;

   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint program =
      use_program("position = position * 0.02 + knob;", NULL);
   const GLint knob = glGetUniformLocation(program, "knob");

   GLsync fences[FRAMES_IN_FLIGHT] = {0};
   double start_ms = 0;
   for (int frame = 0; frame < WARM_UP_FRAMES + frame_count; frame++) {
      if (frame == WARM_UP_FRAMES)
         start_ms = clock_ms(CLOCK_MONOTONIC);

      FOR_MS(CLOCK_MONOTONIC, busy_us / 1e3)
         continue;

      glClear(GL_COLOR_BUFFER_BIT);
      for (int i = 0; i < draw_count; i++) {
         glUniform1f(knob, (float)i / (float)draw_count);
         draw(3);
      }

      if (finishes)
         glFinish();
      else
         wait_for_earlier_frame(&fences[frame % FRAMES_IN_FLIGHT]);
      swap(&window);
   }
   printf("%.1f us a frame on %s\n",
          (clock_ms(CLOCK_MONOTONIC) - start_ms) * 1e3 / frame_count,
          glGetString(GL_RENDERER));
}
