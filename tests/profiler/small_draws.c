/* SPDX-License-Identifier: MIT */

/* The load that shows what measuring a draw costs: one small triangle each,
 * with a uniform changed between them. Prints the time for a frame.
 *
 * Usage: small_draws FRAMES DRAWS
 */

#include <stdint.h>
#include <stdio.h>
#include <time.h>

#include "subject.h"

#define WARM_UP_FRAMES   10
#define FRAMES_IN_FLIGHT 2

static double
now_us(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int
main(int argc, char **argv)
{
   require(argc == 3, "do without FRAMES and DRAWS");
   const int frame_count = number(argv[1]), draw_count = number(argv[2]);

   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   const GLuint program =
      use_program("position = position * 0.02 + knob;", NULL);
   const GLint knob = glGetUniformLocation(program, "knob");

   GLsync fences[FRAMES_IN_FLIGHT] = {0};
   double start_us = 0;
   for (int frame = 0; frame < WARM_UP_FRAMES + frame_count; frame++) {
      if (frame == WARM_UP_FRAMES)
         start_us = now_us();

      glClear(GL_COLOR_BUFFER_BIT);
      for (int i = 0; i < draw_count; i++) {
         glUniform1f(knob, (float)i / (float)draw_count);
         draw(3);
      }

      /* A window's swap would hold the program back like this. */
      GLsync *fence = &fences[frame % FRAMES_IN_FLIGHT];
      if (*fence) {
         glClientWaitSync(*fence, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
         glDeleteSync(*fence);
      }
      *fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
      swap(&window);
   }
   printf("%.1f us a frame on %s\n", (now_us() - start_us) / frame_count,
          glGetString(GL_RENDERER));
}
