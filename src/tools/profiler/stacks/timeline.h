/* SPDX-License-Identifier: MIT */

/*
 * Cuts one thread's time into the model's samples. It has two inputs, and reads
 * no file and no clock.
 *
 * A reading, every few milliseconds, has the scheduler's sums of the time that
 * the thread has run and has waited for a core, and says where the thread is
 * blocked if it is. The rest of the time between two readings was spent
 * blocked.
 *
 * A running stack, from a perf event or a timer, stands for the thread's CPU
 * time since the running stack before it.
 */

#pragma once

#include "profiler/model/sample.h"

struct thread_reading {
   int64_t time_ns;
   int64_t run_ns;
   int64_t run_queue_ns;
   int64_t arrivals; /* on a core */

   /* Its state is THREAD_RUNNING for a thread that is runnable. Otherwise it
    * also has the wait, waits_for and stack.
    */
   struct sample seen;
};

struct running_stack {
   int64_t time_ns;
   int64_t stack;  /* or NONE */
   int64_t cpu_ns; /* how much it stands for, as far as its source knows */
};

struct timeline {
   sample_visitor *emit; /* it gets the samples without their thread */
   void *data;

   struct thread_reading last; /* its time is 0 before the first */
   int64_t counted_run_ns, counted_run_queue_ns;
   int64_t
      cut_ns; /* the time before this is in `pieces`, or has been emitted */

   GArray *pieces; /* struct sample: they wait for a running stack */
   GArray *stacks; /* struct running_stack: they wait for cut_ns to pass them */
   struct running_stack previous;
};

void timeline_init(struct timeline *timeline, sample_visitor *emit, void *data);
void timeline_clear(struct timeline *timeline);

/* Whether the thread has been on a core since the last reading. */
bool timeline_has_moved(const struct timeline *timeline,
                        const struct thread_reading *reading);

void timeline_add_reading(struct timeline *timeline,
                          const struct thread_reading *reading);
void timeline_add_stack(struct timeline *timeline,
                        const struct running_stack *stack);

/* Emits all that is left, when the thread or the capture ends. A later reading
 * starts afresh.
 */
void timeline_finish(struct timeline *timeline);
