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
   /* The part of the stack that ends in the responsible function. It is NONE
    * for a thread that only the driver or the C library uses.
    */
   int64_t responsible;
   bool is_own; /* that function is the program's, and not a library's */

   /* The rest describes what the responsible function has called. */
   const char *call; /* the API call, or NULL */
   enum call_class call_class;
   int64_t library_function; /* in a system library, or NONE */
   bool is_in_driver;
   bool uses_file; /* read(), write(), open() and their like */
   bool reads_clock;
   bool polls;       /* yields, pauses or loads an atomic variable */
   bool has_timeout; /* a wait that ends by itself */
};

/* A function spins if it reads the clock or polls for this share of its time.
 * The share is low because the rest of such a loop shows as its own code.
 */
#define LEAST_SPIN_SHARE 0.15

struct code_map {
   const struct stacks *stacks;
   struct stack_facts *facts; /* for each stack */
};

void code_map_init(struct code_map *map, const struct profile *profile);
void code_map_clear(struct code_map *map);

/* The stack may be NONE. */
const struct stack_facts *code_map_facts(const struct code_map *map,
                                         int64_t stack);

/* Takes a stack that ends in a responsible function, and returns the stack that
 * ends in the next responsible function further out, or NONE. Library code that
 * leads up to the program's outermost function, such as std::thread's, does not
 * count.
 */
int64_t code_map_caller(const struct code_map *map, int64_t responsible);

/* The index of the responsible function, or NONE. */
int64_t code_map_function(const struct code_map *map, int64_t stack);

static inline bool
is_in_timed_call(const struct stack_facts *facts)
{
   return facts->call && facts->call_class != CALL_UNTIMED;
}
