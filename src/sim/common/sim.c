/* SPDX-License-Identifier: MIT */

#include "common/sim.h"

#include <stdarg.h>
#include <unistd.h>

#define EXIT_MISCONFIGURED 2

struct sim sim;
struct options options;

void
sim_die(const char *format, ...)
{
   char message[PATH_MAX];
   va_list args;
   va_start(args, format);
   vsnprintf(message, sizeof(message), format, args);
   va_end(args);

   fprintf(stderr, "crocus-sim: %s\n", message);
   if (sim.clean_up)
      sim.clean_up();
   _exit(EXIT_MISCONFIGURED);
}

void *
sim_alloc(size_t size_B)
{
   void *memory = calloc(1, MAX(size_B, 1));
   if (!memory)
      sim_die("out of memory");
   return memory;
}

void *
sim_append(void *array, size_t count, size_t element_B)
{
   uint8_t *grown = realloc(array, (count + 1) * element_B);
   if (!grown)
      sim_die("out of memory");
   memset(grown + count * element_B, 0, element_B);
   return grown;
}

/* Zeroes a struct of simulator state that a forked child has inherited, so that
 * the child can start a simulated GPU of its own. The memory that the struct
 * points to is not freed. To stop a leak checker from reporting that memory as
 * a leak in the program under test, a copy of the struct is kept in a static
 * list, through which the memory stays reachable.
 */
void
sim_abandon(void *state, size_t size_B)
{
   static void *volatile abandoned;

   void **copy = sim_alloc(sizeof(*copy) + size_B);
   copy[0] = abandoned;
   memcpy(copy + 1, state, size_B);
   abandoned = copy;
   memset(state, 0, size_B);
}
