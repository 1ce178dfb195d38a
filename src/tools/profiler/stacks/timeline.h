/* SPDX-License-Identifier: MIT */

/*
 * Cuts one thread's time into the model's samples. It has two inputs, and reads
 * no file and no clock.
 *
 * A reading, every few milliseconds, has the scheduler's totals of the time
 * that the thread has run and has waited for a core, and says where the thread
 * is blocked if it is. The rest of the time between two readings was spent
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
   int64_t arrivals; /* how often it has been put on a core */

   /* What the thread was doing. The state is THREAD_RUNNING for any runnable
    * thread. For a blocked one, `wait`, `waits_for` and `stack` are set too.
    */
   struct sample seen;
};

struct running_stack {
   int64_t time_ns;
   int64_t stack;  /* or NONE */
   int64_t cpu_ns; /* the CPU time for which the stack was taken */
};

struct timeline {
   sample_visitor *emit; /* it gets the samples without their thread */
   void *data;

   struct thread_reading last; /* its time is 0 before the first */
   int64_t counted_run_ns, counted_run_queue_ns;

   /* A piece is a sample that has not been emitted yet. All time before cut_ns
    * has been cut into pieces.
    */
   int64_t cut_ns;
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
