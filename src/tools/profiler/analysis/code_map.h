/* SPDX-License-Identifier: MIT */

/*
 * Says of each call stack whose code it is in, and which of the program's
 * functions is responsible for it.
 *
 * A developer can change only the program's own functions. So the time in
 * memcpy(), in zlib or in the driver is charged to the innermost function of
 * the program on the stack:
 *
 *    main > load_chunk > rebuild_navmesh > std::sort > memmove
 *                        ^ responsible
 */

#pragma once

#include "profiler/model/api.h"

struct stack_facts {
   /* Identifies the "responsible" function, to which this stack's time is
    * charged: the innermost function of the program, or failing that of a
    * library. The value is the index of the call stack that ends in that
    * function, or NONE if the stack has only code of the driver or the C
    * library. */
   int64_t responsible;
   /* The function to which the stack's time is charged is the program's, and
    * not a library's. */
   bool is_own;

   /* The remaining members describe what the function given by `responsible`
    * was calling, directly or not, when the stack was sampled. */
   const char *call; /* the name of the API call, or NULL if there is none */
   enum call_class call_class;
   /* The index of the outermost function of a system library, such as zlib,
    * that the stack is in, or NONE. */
   int64_t library_function;
   bool is_in_driver;
   bool uses_file; /* the stack is in read(), write(), open() or the like */
   bool reads_clock;
   /* The stack is in a function that yields, pauses or loads an atomic
    * variable. */
   bool polls;
   bool has_timeout; /* the stack is in a wait with a timeout */
};

/* A function counts as busy-waiting if it reads the clock or polls for more
 * than this share of its time. The share is low because samples in the rest of
 * such a loop show only the function's own code. */
#define LEAST_SPIN_SHARE 0.15

struct code_map {
   const struct stacks *stacks;
   struct stack_facts *facts; /* indexed by call stack */
};

void code_map_init(struct code_map *map, const struct profile *profile);
void code_map_clear(struct code_map *map);

/* Returns which function the time of the call stack with this index is charged
 * to, and what that function was calling. `stack` may be NONE, and the result
 * then names no function. */
const struct stack_facts *code_map_facts(const struct code_map *map,
                                         int64_t stack);

/* Steps outwards through a call stack, skipping the driver and the C library.
 * `responsible` is the index of a stack that ends in a function of the program
 * or of some other library. Returns the index of the stack that ends in the
 * nearest such caller, or NONE. Library code that leads up to the program's
 * outermost function, such as std::thread's, does not count. */
int64_t code_map_caller(const struct code_map *map, int64_t responsible);

/* Returns the index of the function to which the call stack's time is charged,
 * normally the program's innermost one, or NONE. */
int64_t code_map_function(const struct code_map *map, int64_t stack);

static inline bool
is_in_timed_call(const struct stack_facts *facts)
{
   return facts->call && facts->call_class != CALL_UNTIMED;
}
