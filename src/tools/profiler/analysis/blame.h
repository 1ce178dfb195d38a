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

/* The clues that count: those with the cause, or with `in_timed_call` those in
 * the timed calls. If `call` is set, they must be in that call.
 */
struct clue_filter {
   enum cause cause;
   bool in_timed_call;
   const char *call;
};

struct blame {
   int64_t thread; /* NONE if the clues point nowhere */
   int64_t stack;  /* ends in the function; NONE if no function stands out */
   double share;   /* of the time of the clues that count */

   bool has_other_calls;     /* which take much of the time too */
   const char *call;         /* the API call with the most of that time */
   int64_t library_function; /* likewise, or NONE */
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

/* Appends "function, called from caller", and the thread if it is not `usual`.
 */
void blame_describe(const struct code_map *map, const struct blame *blame,
                    int64_t usual_thread, GString *text);
