/* SPDX-License-Identifier: MIT */

/* The simulator's controls, the heap, and allocations that fail. */

#include "client.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>

#include "../failing_allocations.h"
#include "crocus_sim.h"

#define STATE_B 8192

#define SIMULATOR(function) ((__typeof__(function) *)find(#function))

static atomic_ullong allocations, first_failure, last_failure;

static void *
find(const char *name)
{
   void *function = dlsym(RTLD_DEFAULT, name);
   if (!function)
      die("libcrocus-sim.so is not preloaded");
   return function;
}

static void
set_options(struct call *call)
{
   if (SIMULATOR(crocus_sim_set)(call->rest) != 0)
      die("the simulator refused '%s'", call->rest);
}

static void
get_state(struct call *call)
{
   char json[STATE_B];
   SIMULATOR(crocus_sim_state)(json, sizeof(json));
   answer(call, "%s", json);
}

static void
mark(struct call *call)
{
   SIMULATOR(crocus_sim_mark)(call->rest);
}

static void
heap_use(struct call *call)
{
   const struct mallinfo2 heap = mallinfo2();
   answer(call, "%zu", heap.uordblks + heap.hblkhd);
}

int
gl_client_allocation_fails(void)
{
   /* Relaxed, or ThreadSanitizer would take every allocation for a lock. */
   const uint64_t number =
      atomic_fetch_add_explicit(&allocations, 1, memory_order_relaxed) + 1;
   return number >= first_failure && number <= last_failure;
}

/* fail-allocations NTH COUNT. Answers how many were made since the last call.
 */
static void
fail_allocations(struct call *call)
{
   last_failure = 0;
   answer(call, "%llu", atomic_exchange(&allocations, 0));
   first_failure = take_number(call);
   last_failure = first_failure + take_number(call) - 1;
}

const struct command probe_commands[] = {
   {"set", set_options},
   {"state", get_state},
   {"mark", mark},
   {"heap", heap_use},
   {"fail-allocations", fail_allocations},
   {0},
};
