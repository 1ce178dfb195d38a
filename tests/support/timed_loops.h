/* SPDX-License-Identifier: MIT */

/* Loops with which the test programs work for a given time. */

#pragma once

#include <stdbool.h>
#include <time.h>

/* Always inlined, so that it adds no stack frame even at -O0. */
static inline __attribute__((always_inline)) double
clock_ms(clockid_t clock)
{
   struct timespec now;
   clock_gettime(clock, &now);
   return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Repeats a statement until the clock has advanced by that much. */
#define FOR_MS(clock, duration_ms)                                             \
   for (const double end_ms = clock_ms(clock) + (duration_ms);                 \
        clock_ms(clock) < end_ms;)

struct cpu_budget {
   double end_ms;        /* on CLOCK_THREAD_CPUTIME_ID */
   double next_check_ms; /* on CLOCK_MONOTONIC */
};

/* Reads the thread's CPU clock only when the budget can have run out. Each such
 * read lets the scheduler end the thread's time slice. On a shared core, a
 * thread that reads it all the time is thus seldom running at the kernel's
 * tick, which is the only moment at which a sampling timer can expire.
 */
static inline __attribute__((always_inline)) bool
cpu_budget_remains(struct cpu_budget *budget)
{
   const double now_ms = clock_ms(CLOCK_MONOTONIC);
   if (now_ms < budget->next_check_ms)
      return true;
   const double left_ms = budget->end_ms - clock_ms(CLOCK_THREAD_CPUTIME_ID);
   budget->next_check_ms = now_ms + left_ms;
   return left_ms > 0;
}

/* Repeats a statement until the thread has used that much CPU time. */
#define FOR_CPU_MS(duration_ms)                                                \
   for (struct cpu_budget budget = {clock_ms(CLOCK_THREAD_CPUTIME_ID) +        \
                                       (duration_ms),                          \
                                    0};                                        \
        cpu_budget_remains(&budget);)
