/* SPDX-License-Identifier: MIT */

#include "memory_limit.h"

#include <glib.h>
#include <math.h>
#include <string.h>
#include <time.h>

/* Several times the last-level cache of the CPUs that have these GPUs. */
#define HALF_B ((size_t)48 << 20)
#define COPIES 4

/* Other processes do not slow this clock. */
static double
thread_ns(void)
{
   struct timespec now;
   clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
   return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double
measure_memory_gb_s(void)
{
   g_autofree char *memory = g_try_malloc(2 * HALF_B);
   if (!memory)
      return 0;
   memset(memory, 1, 2 * HALF_B);

   /* Through a volatile pointer, the compiler cannot drop the copies. */
   void *(*volatile copy)(void *, const void *, size_t) = memcpy;
   double shortest_ns = INFINITY;
   for (unsigned i = 0; i < COPIES; i++) {
      const double start_ns = thread_ns();
      copy(memory, memory + HALF_B, HALF_B);
      shortest_ns = fmin(shortest_ns, thread_ns() - start_ns);
   }
   return round(10 * 2 * (double)HALF_B / shortest_ns) / 10;
}
