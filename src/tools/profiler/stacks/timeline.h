/* SPDX-License-Identifier: MIT */

/*
 * Divides one thread's time into samples (struct sample): stretches of time
 * with one state, such as running or waiting, and one call stack. It reads no
 * file and no clock, and has only the following two inputs.
 *
 * A "reading" is taken from /proc every few milliseconds. It has the
 * scheduler's totals of the time that the thread has run and has waited for a
 * core, and says where the thread is blocked if it is. The rest of the time
 * between two readings was spent blocked.
 *
 * A "running stack" is a call stack that a perf event or a timer caught while
 * the thread ran. It is credited with the thread's CPU time since the previous
 * one.
 */

#pragma once

#include "profiler/model/sample.h"

struct thread_reading {
   int64_t time_ns;

   /* The scheduler's totals of the time that the thread has run, and has waited
    * for a core.
    */
   int64_t run_ns;
   int64_t run_queue_ns;
   int64_t arrivals; /* How often the thread has been put on a core. */

   /* What the thread was doing. The state is THREAD_RUNNING for any runnable
    * thread. For a blocked one, `wait`, `waits_for` and `stack` are set too.
    */
   struct sample seen;
};

struct running_stack {
   int64_t time_ns;

   /* The call stack as call_tree_add() returns it, or NONE if it is unknown. */
   int64_t stack;

   /* The amount of CPU time that this stack represents. It is the sampling
    * interval, or a multiple of it if the timer expired several times before
    * its signal was delivered.
    */
   int64_t cpu_ns;
};

struct timeline {
   /* Receives each finished sample, whose member `thread` is not set. */
   sample_visitor *emit;

   void *data;

   /* The thread's state and scheduler totals as last read from /proc. Its
    * time_ns is 0 if they have not been read since sampling began or resumed.
    */
   struct thread_reading last;

   /* How much of the thread's total time on a core, and of its total wait for
    * one, has been turned into samples so far.
    */
   int64_t counted_run_ns, counted_run_queue_ns;

   /* The time up to which the thread's life has been divided into samples,
    * which are stretches with one state, such as running or waiting. Each of
    * these has been passed to `emit`, or is still in `pieces`.
    */
   int64_t cut_ns;

   /* Stretches of the thread's time (struct sample) that have not been passed
    * to `emit` yet. They wait here until a call stack arrives to which their
    * running time can be attributed.
    */
   GArray *pieces;

   /* Call stacks (struct running_stack) that were caught while the thread ran,
    * in order of time. Each waits here until the thread's time has been divided
    * into stretches up to the moment of that stack, that is, until cut_ns
    * reaches it.
    */
   GArray *stacks;

   struct running_stack previous;
};

void timeline_init(struct timeline *timeline, sample_visitor *emit, void *data);
void timeline_clear(struct timeline *timeline);

/* Whether the thread has been on a CPU core between the previous reading of its
 * scheduler statistics and this one. If not, its call stack cannot have
 * changed, and need not be read again. It is true for the first reading.
 */
bool timeline_has_moved(const struct timeline *timeline,
                        const struct thread_reading *reading);

void timeline_add_reading(struct timeline *timeline,
                          const struct thread_reading *reading);
void timeline_add_stack(struct timeline *timeline,
                        const struct running_stack *stack);

/* Passes all remaining samples to timeline->emit, including those that still
 * wait for a call stack. Call this when the thread ends or sampling stops. A
 * later timeline_add_reading() starts afresh.
 */
void timeline_finish(struct timeline *timeline);
