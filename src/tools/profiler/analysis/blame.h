/* SPDX-License-Identifier: MIT */

/* Picks the thread and the function that a set of clues points to. */

#pragma once

#include "evidence.h"

/* With fewer stack samples than this, a cause or a function could be chance. */
#define LEAST_SAMPLES 2

/* Some clues, and the factor by which their times count. A negative factor
 * subtracts the usual frames from a hitch, which leaves what grew.
 */
struct weighted_clues {
   const GArray *clues;
   double factor;
};

/* Selects the clues that have `cause`, or with `in_timed_call` those inside the
 * timed calls. If `call` is set, only the clues inside that API call count.
 */
struct clue_filter {
   enum cause cause;
   bool in_timed_call;
   const char *call;
};

struct blame {
   int64_t thread; /* NONE if the clues point nowhere */
   int64_t stack;  /* ends in the function; NONE if no function stands out */
   double share;   /* the function's share of the selected time */

   bool has_other_calls;     /* `call` is only one among several */
   const char *call;         /* the function's costliest API call */
   int64_t library_function; /* its costliest library call, or NONE */
   int64_t waiting_stack; /* where the render thread waited for it, or NONE */

   /* If the thread is only a guess, the threads that were active, a line for
    * each and the likeliest first. Otherwise NULL.
    */
   const char *candidates;
   unsigned candidate_count;
};

struct blame blame_find(const struct code_map *map,
                        const struct weighted_clues *sets, unsigned set_count,
                        struct clue_filter filter);

/* Sets the culprit's thread, function and callers. */
void blame_fill_culprit(const struct code_map *map, const struct blame *blame,
                        struct culprit *culprit);

/* Appends "function, called from caller", and then the thread unless it is
 * `usual_thread`.
 */
void blame_describe(const struct code_map *map, const struct blame *blame,
                    int64_t usual_thread, GString *text);
