/* SPDX-License-Identifier: MIT */

#include "memory_limit.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "capture/clock.h"

/* The size of each copy. It is several times the last-level cache of CPUs with
 * Intel graphics, so that the copy measures the memory and not the cache.
 */
#define HALF_B ((size_t)48 << 20)
#define COPIES 4

double
measure_memory_gb_s(void)
{
   g_autofree char *memory = g_try_malloc(2 * HALF_B);
   if (!memory)
      return NAN;
   memset(memory, 1, 2 * HALF_B);

   /* Call memcpy() through a volatile pointer, so that the compiler cannot
    * optimise the copies away.
    */
   void *(*volatile copy)(void *, const void *, size_t) = memcpy;
   /* Use the thread's CPU time, which stops while other processes run. */
   double shortest_ns = INFINITY;
   for (unsigned i = 0; i < COPIES; i++) {
      const double start_ns = (double)clock_ns(CLOCK_THREAD_CPUTIME_ID);
      copy(memory, memory + HALF_B, HALF_B);
      shortest_ns = fmin(shortest_ns,
                         (double)clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
   }
   return round(10 * 2 * (double)HALF_B / shortest_ns) / 10;
}
