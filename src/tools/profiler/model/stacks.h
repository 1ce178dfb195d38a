/* SPDX-License-Identifier: MIT */

/*
 * The CPU's side of a profile: what each thread of the program was doing.
 *
 * A thread's time is cut into samples that do not overlap. Each has a state and
 * a call stack, and its duration is its weight. So the samples are at once the
 * thread's timeline and the input of a flame graph:
 *
 *    | running   | running | waiting (lock)   | starved | running |
 *    | stack 7   | stack 9 | stack 4          | stack 7 | stack 7 |
 *
 * The time in each state comes from the scheduler's own sums, so it is right
 * over any longer stretch. Those sums are read every few milliseconds, and a
 * border between two samples can be off by that much.
 */

#pragma once

#include "sample.h"

enum sampling_method {
   SAMPLING_NONE, /* there are no samples; stacks::why_none says why */
   SAMPLING_PERF_EVENTS,
   SAMPLING_TIMERS, /* a CPU-time timer for each thread */
};

struct thread {
   /* As the program sees them, like row::thread and context::process. The
    * system can give an id again once its thread has ended.
    */
   int64_t id;
   int64_t process;
   const char *name; /* the last one that it had */
};

/* An executable, a shared library, or "[anonymous]" for generated code. */
struct module {
   const char *name; /* the last part of the path */
   const char *path;
   const char *build_id; /* in hexadecimal, or NULL */
   bool is_executable;   /* the main file of a process */
   bool is_profiler;     /* one of our layers */
};

struct function {
   /* Demangled, without parameters. Without a symbol it is made of the module
    * and the offset at which the function starts: "libfoo.so.1+0x1a2b0".
    */
   const char *name;
   bool has_symbol;
   bool is_inlined; /* into its caller in the stack */
   int64_t module;  /* always a valid index */

   /* Of its definition. NULL and NONE without debug information. */
   const char *file;
   int64_t line;
};

/* Stacks form a tree, so that each is stored once. A caller comes before its
 * callees in the list.
 */
struct stack {
   int64_t function; /* the innermost; always a valid index */
   int64_t caller;   /* the rest of the stack, or NONE */

   /* Of an outermost one: it has callers, but they could not be found. */
   bool is_cut_short;
};

struct stacks {
   int method;           /* enum sampling_method */
   const char *why_none; /* NULL if there are samples */
   double interval_ns; /* the CPU time between two stacks of a running thread */
   double poll_interval_ns; /* the time between two looks at a thread's state */

   GPtrArray *threads;
   GPtrArray *modules;
   GPtrArray *functions;
   GPtrArray *tree; /* struct stack */

   /* There may be millions, so they are kept in a temporary file. */
   struct sample_store *samples;

   /* While a run's origin is not known yet, its samples count from this time on
    * CLOCK_MONOTONIC. Otherwise it is 0.
    */
   int64_t zero_ns;
};

extern const char *const sampling_method_names[], *const thread_state_names[],
                                                     *const wait_kind_names[];

void stacks_init(struct stacks *stacks, GPtrArray *pool);
void stacks_clear(struct stacks *stacks);

/* The samples of one thread must be added in the order of time. */
void stacks_add_sample(struct stacks *stacks, const struct sample *sample);

/* Makes the samples of a run count from that time on CLOCK_MONOTONIC. */
void stacks_set_origin(struct stacks *stacks, uint64_t origin_ns);

/* Shows the samples of one thread, or with NONE of one thread after another, in
 * the order of time. Those that reach beyond the range are cut to it, with
 * their count. The range may be infinite. A call costs little more than the
 * samples that it shows, so it can be made for each frame.
 */
void stacks_read(const struct stacks *stacks, int64_t thread, double from_ns,
                 double to_ns, sample_visitor *visit, void *data);

/* The thread that had this id at that time, or NONE. */
int64_t stacks_find_thread(const struct stacks *stacks, int64_t id,
                           double time_ns);

static inline const struct stack *
stack_at(const struct stacks *stacks, int64_t stack)
{
   return list_at(stacks->tree, stack);
}

static inline const struct function *
stack_function(const struct stacks *stacks, const struct stack *stack)
{
   return stacks->functions->pdata[stack->function];
}

static inline const struct module *
function_module(const struct stacks *stacks, const struct function *function)
{
   return stacks->modules->pdata[function->module];
}
