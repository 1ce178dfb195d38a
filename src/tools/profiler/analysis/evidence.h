/* SPDX-License-Identifier: MIT */

/* Works out from a thread's stack samples what its time was spent on. The
 * result is a list of "clues": pieces of time, each with its call stack and its
 * cause, such as the program's code or a file.
 *
 * The profiler times some API calls, such as draws, uploads and waits, and
 * measures exactly how long the render thread ran and was blocked between them.
 * Only the samples show what that time was for. Where the thread waits for
 * another one, the wait is replaced by what the other thread did meanwhile. */

#pragma once

#include "code_map.h"

/* The profiler measures how long a thread runs and how long it is blocked
 * between API calls, and stack samples show what that time was spent on. This
 * says which part of the thread's time a stack sample belongs to. */
enum clue_scope {
   WHILE_RUNNING,
   WHILE_BLOCKED,
   /* Inside an API call that the profiler times, such as a draw. The sample
    * serves only to name the caller. */
   IN_TIMED_CALL,
   CLUE_SCOPE_COUNT,
};

struct clue {
   enum clue_scope scope;
   enum cause cause; /* CAUSE_UNKNOWN if `scope` is IN_TIMED_CALL */
   int64_t thread;   /* an index into the list of sampled threads */
   int64_t stack;    /* the call stack's index, or NONE if unknown */
   double ns;
   double count; /* the number of stack samples behind `ns` */

   /* A clue is a piece of the time of some thread that is being examined,
    * usually the render thread. If the examined thread was waiting for
    * `thread`, this is the index of the call stack at which it waited.
    * Otherwise it is NONE. */
   int64_t waiting_stack;
   /* The thread whose time is being explained was waiting, and it is only a
    * guess that it waited for `thread`. The report then says "probably", and
    * lists the other possible threads. */
   bool is_guess;
};

/* What the stack samples of the whole run show about its functions and threads.
 * This is worked out once, and used for every frame. */
struct evidence {
   struct code_map map;
   /* For each function that limits the frame rate by spinning, the mean time of
    * the frames that it limits. It is 0 for all other functions. */
   double *limiter_periods_ns;
   /* For each call stack, whether it ends in a loop that polls for another
    * thread's result. */
   bool *is_polling;
   struct thread_life *threads; /* indexed by thread */
};

void evidence_init(struct evidence *evidence, const struct profile *profile);
void evidence_clear(struct evidence *evidence);

struct question {
   int64_t thread; /* an index into the list of sampled threads */
   double from_ns;
   double to_ns;
   bool is_hitch;

   /* How long other processes kept the thread from running, or NaN if that was
    * not measured. If it is given, evidence_collect() leaves that time out of
    * its results. */
   double starved_ns;

   /* How long the thread was measured to be blocked on anything but the GPU, or
    * 0 if that is unknown. If the stack samples taken between API calls explain
    * too little of that time, evidence_collect() also searches those taken
    * inside the calls. */
   double blocked_ns;
};

/* Explains a thread's time in the interval that `question` gives, from the
 * stack samples. Appends a struct clue to `clues` for each piece of that
 * time. */
void evidence_collect(const struct evidence *evidence,
                      const struct question *question, GArray *clues);

/* Returns the part of a software renderer's `gpu_ns` in which its threads were
 * ready to run and none of them had a core.
 */
double evidence_starved_renderer_ns(const struct evidence *evidence,
                                    const struct frame *frame, double gpu_ns);
