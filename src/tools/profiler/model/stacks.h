/* SPDX-License-Identifier: MIT */

/*
 * The CPU's side of a profile: what each thread of the program was doing.
 *
 * A thread's time is cut into samples that do not overlap. Each has a state and
 * a call stack, and its duration is its weight. So the samples are both the
 * thread's timeline and the input of a flame graph:
 *
 *    | running   | running | waiting (lock)   | starved | running |
 *    | stack 7   | stack 9 | stack 4          | stack 7 | stack 7 |
 *
 * The time in each state comes from totals that the kernel's scheduler keeps,
 * so it is accurate over longer periods. But those totals are read only every
 * few milliseconds, so the border between two samples can be off by that much.
 */

#pragma once

#include "sample.h"

enum sampling_method {
   SAMPLING_NONE, /* there are no samples; stacks::why_none says why */
   SAMPLING_PERF_EVENTS,
   SAMPLING_TIMERS, /* a CPU-time timer for each thread */
};

struct thread {
   /* "id" and "process" are the thread id and process id as the profiled
    * program sees them. The kernel can reuse an id after its thread has ended.
    */
   int64_t id;
   int64_t process;
   const char *name; /* the last name that the thread had */
};

/* An executable, a shared library, or "[anonymous]" for generated code. */
struct module {
   const char *name; /* the last part of the path */
   const char *path;
   const char *build_id; /* in hexadecimal, or NULL */
   bool is_executable;   /* the main file of a process */

   /* The module is one of the libraries that the profiler loads into the
    * program, so the analysis does not take its functions for the program's.
    */
   bool is_profiler;
};

struct function {
   /* The demangled name, without parameters. If there is no symbol, the name is
    * made of the module and the function's offset: "libfoo.so.1+0x1a2b0".
    */
   const char *name;
   bool has_symbol;
   bool is_inlined; /* the compiler inlined it into its caller */
   int64_t module;  /* always a valid index into stacks::modules */

   /* Where the function is defined. Without debug information, these are NULL
    * and NONE.
    */
   const char *file;
   int64_t line;
};

/* A call stack is its innermost function and a link to its caller's stack. The
 * stacks thus form a tree, in which common callers are stored only once. In
 * stacks::tree, a caller comes before its callees.
 */
struct stack {
   int64_t function; /* always a valid index into stacks::functions */
   int64_t caller;   /* an index into stacks::tree, or NONE if outermost */

   /* Set on an outermost entry if unwinding failed there, so that its real
    * callers are unknown.
    */
   bool is_cut_short;
};

struct stacks {
   int method; /* enum sampling_method */

   /* Why no stack samples were taken, or NULL if some were. */
   const char *why_none;

   double interval_ns; /* the CPU time between two stacks of a running thread */
   double poll_interval_ns; /* how often a thread's state is read */

   GPtrArray *threads;
   GPtrArray *modules;
   GPtrArray *functions;
   GPtrArray *tree; /* struct stack */

   /* There may be millions of samples, so they are kept in a temporary file. */
   struct sample_store *samples;

   /* The profile's time 0 is the start of the program's first measured work,
    * which is not yet known when sampling starts. Until it is known, the
    * samples' times count from zero_ns, a time on CLOCK_MONOTONIC.
    * stacks_set_origin() then shifts them to count from the profile's time 0,
    * and sets zero_ns to 0.
    */
   int64_t zero_ns;
};

extern const char *const sampling_method_names[], *const thread_state_names[],
                                                     *const wait_kind_names[];

void stacks_init(struct stacks *stacks, GPtrArray *pool);
void stacks_clear(struct stacks *stacks);

/* The samples of each thread must be added in chronological order. */
void stacks_add_sample(struct stacks *stacks, const struct sample *sample);

/* Shifts the times of all samples, so that they count from origin_ns, which is
 * a time on CLOCK_MONOTONIC.
 */
void stacks_set_origin(struct stacks *stacks, uint64_t origin_ns);

/* Passes a thread's samples between from_ns and to_ns to the visitor, in
 * chronological order. If "thread" is NONE, does that for each thread in turn.
 * A sample that reaches beyond the range is clipped, and its count is reduced
 * in proportion. The limits may be infinite. The cost depends mostly on the
 * number of samples visited, so this can be called for every frame.
 */
void stacks_read(const struct stacks *stacks, int64_t thread, double from_ns,
                 double to_ns, sample_visitor *visit, void *data);

/* Returns the index of the thread that had this id at that time, or NONE if no
 * thread ever had the id.
 */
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
