/* SPDX-License-Identifier: MIT */

/*
 * What the stack samples show of one thread's time.
 *
 * The layer measures exactly how long the render thread ran and was blocked
 * between the timed calls, but not what for. The samples supply that. Where the
 * thread waits for another one, the wait is replaced by what the other thread
 * did meanwhile.
 */

#pragma once

#include "code_map.h"

/* The measured time that a clue helps to explain. */
enum clue_scope {
   WHILE_RUNNING,
   WHILE_BLOCKED,
   IN_TIMED_CALL, /* needs no explaining, but the clue names the caller */
   CLUE_SCOPE_COUNT,
};

struct clue {
   enum clue_scope scope;
   enum cause cause; /* CAUSE_UNKNOWN in a timed call */
   int64_t thread;   /* among stacks::threads */
   int64_t stack;    /* may be NONE */
   double ns;
   double count; /* of stack samples */

   /* If the clue is from another thread: where the thread in question waited.
    */
   int64_t waiting_stack;
   bool is_guess; /* nothing shows that the wait was for this thread */
};

/* What is known of the whole run. */
struct evidence {
   struct code_map map;
   double *limiter_periods_ns;  /* as limiters_find() gives them */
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

   /* How long the layer saw the thread wait for the program itself, or 0. */
   double blocked_ns;
};

/* Appends struct clue to the array. */
void evidence_collect(const struct evidence *evidence,
                      const struct question *question, GArray *clues);

/* Of so much time that a software renderer took, the part in which its threads
 * were ready to run and none of them had a core.
 */
double evidence_starved_renderer_ns(const struct evidence *evidence,
                                    const struct frame *frame, double gpu_ns);
