/* SPDX-License-Identifier: MIT */

/* Usage: cpu_frames SECONDS STEPS SLEEP_US
 *
 * Each frame computes for so many steps, 24 calls and 6 KiB deep in the stack,
 * draws one tiny triangle, and sleeps.
 *
 * A processor's speed changes by more than sampling costs. So the program also
 * times each step, and prints how long the frames took in units of their median
 * step, which nothing has interrupted.
 */

#include "../tests/profiler/subject.h"
#include "../tests/stacks/scene.h"

#define DEPTH          24
#define WARM_UP_FRAMES 3

#define MAX_STEPS 4096

static long long steps_ns[MAX_STEPS];

/* A step takes about 20 us. */
static KEEP unsigned
compute(int steps, int depth) /* NOLINT(misc-no-recursion) */
{
   volatile unsigned char variables[256];
   unsigned value = variables[0] = 1;
   if (depth)
      return compute(steps, depth - 1) + variables[0];
   for (int step = 0; step < steps; step++) {
      const long long start_ns = time_ns(CLOCK_MONOTONIC);
      for (int i = 0; i < 16000; i++)
         value = value * value + 12345;
      __asm__ volatile("" : "+r"(value));
      steps_ns[step] = time_ns(CLOCK_MONOTONIC) - start_ns;
   }
   return value;
}

static int
compare(const void *first, const void *second)
{
   const long long a = *(const long long *)first,
                   b = *(const long long *)second;
   return (a > b) - (a < b);
}

int
main(int argc, char **argv)
{
   require(argc == 4, "run without SECONDS, STEPS and SLEEP_US");
   const double length_ns = strtod(argv[1], NULL) * 1e9;
   const int steps = number(argv[2]), sleep_us = number(argv[3]);
   require(steps > 0 && steps <= MAX_STEPS, "take that many steps");
   open_display();
   const struct window window = open_window(EGL_OPENGL_API);
   glViewport(0, 0, 2, 2);

   long long start_ns = 0, elapsed_ns = 0, undisturbed_ns = 0;
   int frame = -WARM_UP_FRAMES;
   for (; frame <= 0 || (double)elapsed_ns < length_ns; frame++) {
      if (frame == 0)
         start_ns = time_ns(CLOCK_MONOTONIC);
      compute(steps, DEPTH);
      qsort(steps_ns, steps, sizeof(*steps_ns), compare);
      undisturbed_ns += frame < 0 ? 0 : steps * steps_ns[steps / 2];
      draw(3);
      swap(&window);
      glFinish();
      if (sleep_us)
         usleep(sleep_us);
      elapsed_ns = time_ns(CLOCK_MONOTONIC) - start_ns;
   }
   printf("%.1f us a frame, %.5f times its steps\n",
          (double)elapsed_ns / 1e3 / frame,
          (double)elapsed_ns / (double)undisturbed_ns);
   return 0;
}
