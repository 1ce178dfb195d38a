/* SPDX-License-Identifier: MIT */

#include "memory_limit.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "capture/clock.h"

/* Several times the last-level cache of the CPUs that have these GPUs. */
#define HALF_B ((size_t)48 << 20)
#define COPIES 4

double
measure_memory_gb_s(void)
{
   g_autofree char *memory = g_try_malloc(2 * HALF_B);
   if (!memory)
      return NAN;
   memset(memory, 1, 2 * HALF_B);

   /* Through a volatile pointer, the compiler cannot drop the copies. */
   void *(*volatile copy)(void *, const void *, size_t) = memcpy;
   /* Other processes do not slow the thread's clock. */
   double shortest_ns = INFINITY;
   for (unsigned i = 0; i < COPIES; i++) {
      const double start_ns = (double)clock_ns(CLOCK_THREAD_CPUTIME_ID);
      copy(memory, memory + HALF_B, HALF_B);
      shortest_ns = fmin(shortest_ns,
                         (double)clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
   }
   return round(10 * 2 * (double)HALF_B / shortest_ns) / 10;
}
