/* SPDX-License-Identifier: MIT */

/* Picks the thread and the function that are responsible for some time, such as
 * a slow frame's. It works from "clues": pieces of that time, each with a
 * sampled call stack and a cause, such as running the program's code or waiting
 * for a file. */

#pragma once

#include "evidence.h"

/* An activity or a function is blamed for a frame's time only if at least this
 * many stack samples show it. Fewer could be chance. */
#define LEAST_SAMPLES 2

/* An array of struct clue (pieces of time with their call stacks), and a factor
 * by which their times are multiplied. A negative factor is used to subtract
 * the times of normal frames from those of a slow frame, which leaves only the
 * time that the slow frame took in addition. */
struct weighted_clues {
   const GArray *clues;
   double factor;
};

/* Selects stack samples. If `in_timed_call` is true, it selects those inside
 * the API calls that the profiler times, such as draws and uploads. Otherwise
 * it selects the samples outside such calls whose time is attributed to
 * `cause`, such as the program's code or file I/O. If `call` is not NULL, a
 * sample must also be inside the API call of that name. */
struct clue_filter {
   enum cause cause;
   bool in_timed_call;
   const char *call;
};

struct blame {
   /* The blamed thread's index in the list of sampled threads, or NONE if no
    * thread was found. */
   int64_t thread;
   /* The index of a call stack that ends in the blamed function, or NONE if no
    * function stands out. */
   int64_t stack;
   /* The blamed function's share of the examined time, from 0 to 1. */
   double share;

   /* Much of the blamed function's time lies outside `call`, its costliest API
    * call, so the report adds "and other calls" to that call's name. */
   bool has_other_calls;
   const char *call; /* the function's costliest API call, or NULL */
   /* The index of the library function in which the blamed function spends most
    * of its time, or NONE. */
   int64_t library_function;
   /* The index of the call stack at which another thread, usually the render
    * thread, waited for the blamed function, or NONE. */
   int64_t waiting_stack;

   /* If `thread` is only a guess at which thread another one waited for, this
    * text names the threads that were active during the wait, one per line and
    * the likeliest first. Otherwise it is NULL. */
   const char *candidates;
   unsigned candidate_count;
};

struct blame blame_find(const struct code_map *map,
                        const struct weighted_clues *sets, unsigned set_count,
                        struct clue_filter filter);

/* Copies the blamed thread, function and callers into `culprit`, as the names
 * that a report shows. */
void blame_fill_culprit(const struct code_map *map, const struct blame *blame,
                        struct culprit *culprit);

/* Appends "FUNCTION, called from CALLER" to `text`, followed by the function's
 * thread unless that is `usual_thread`. */
void blame_describe(const struct code_map *map, const struct blame *blame,
                    int64_t usual_thread, GString *text);
