/* SPDX-License-Identifier: MIT */

/* Turns one thread's stack samples into clues. A clue is a piece of time with
 * its cause and its call stack.
 *
 * The layer measures exactly how long the render thread ran and was blocked
 * between the timed calls, which are the draws, uploads, waits and so on. It
 * cannot see what that time was for, and the samples supply that. Where the
 * thread waits for another one, the wait is replaced by what the other thread
 * did meanwhile.
 */

#pragma once

#include "code_map.h"

/* The measured time that a clue helps to explain. */
enum clue_scope {
   WHILE_RUNNING,
   WHILE_BLOCKED,
   IN_TIMED_CALL, /* the clue only names the call's caller */
   CLUE_SCOPE_COUNT,
};

struct clue {
   enum clue_scope scope;
   enum cause cause; /* CAUSE_UNKNOWN in a timed call */
   int64_t thread;   /* among stacks::threads */
   int64_t stack;    /* may be NONE */
   double ns;
   double count; /* of stack samples */

   /* For a clue from another thread, the stack at which the examined thread
    * waited for it.
    */
   int64_t waiting_stack;
   bool is_guess; /* nothing shows that the wait was for this thread */
};

/* Facts about the whole run, which are worked out once. */
struct evidence {
   struct code_map map;
   double *limiter_periods_ns;  /* as limiters_find() gives them */
   bool *is_polling;            /* as polling_loops_find() gives it */
   struct thread_life *threads; /* for each thread */
};

void evidence_init(struct evidence *evidence, const struct profile *profile);
void evidence_clear(struct evidence *evidence);

struct question {
   int64_t thread; /* among stacks::threads */
   double from_ns;
   double to_ns;
   bool is_hitch;

   /* How long other processes kept the thread from running, if that was
    * measured. The clues then leave that time out. Otherwise NaN.
    */
   double starved_ns;

   /* How long the layer saw the thread blocked on anything but the GPU, or 0.
    */
   double blocked_ns;
};

/* Appends struct clue to the array. */
void evidence_collect(const struct evidence *evidence,
                      const struct question *question, GArray *clues);

/* Returns the part of a software renderer's `gpu_ns` in which its threads were
 * ready to run and none of them had a core.
 */
double evidence_starved_renderer_ns(const struct evidence *evidence,
                                    const struct frame *frame, double gpu_ns);
