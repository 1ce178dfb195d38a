/* SPDX-License-Identifier: MIT */

/* The CPU time of each of the program's functions, over a range of frames. */

#pragma once

#include "code_map.h"

/* The time in which a range of frames ran. */
struct period {
   double from_ns;
   double to_ns;
   int64_t frame_count;
};

#define NO_PERIOD ((struct period){INFINITY, -INFINITY})

double frame_end_ns(const struct frame *frame);
void period_add_frame(struct period *period, const struct frame *frame);

/* Whether a sample of a running thread counts as CPU time of one of the
 * program's functions. It does not inside an API call that the profiler times
 * itself, such as a draw. */
static inline bool
counts_for_function(const struct stack_facts *facts)
{
   return facts->responsible != NONE && !is_in_timed_call(facts);
}

/* Whether the call stack is neither in the driver nor in any function that can
 * be named, as in the output of a JIT compiler. */
static inline bool
is_unnamed(const struct stack_facts *facts)
{
   return facts->responsible == NONE && !facts->is_in_driver;
}

/* Both functions sum the CPU time of each of the program's functions from the
 * stack samples, the first over a stretch of time and the second over a range
 * of frames. They return a list of struct function_total, costliest first,
 * which profile->pool owns. The list is empty if the profile has no stack
 * samples.
 */
GPtrArray *function_totals_in(const struct profile *profile,
                              const struct code_map *map, struct period period);
GPtrArray *function_totals(const struct profile *profile,
                           struct frame_range range);
