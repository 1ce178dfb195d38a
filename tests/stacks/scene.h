/* SPDX-License-Identifier: MIT */

/* What the sampled programs share. They work for a given CPU time, so that they
 * give the same number of samples on a fast machine and on a busy one.
 */

#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "../support/timed_loops.h"

#ifdef __clang__
#define KEEP __attribute__((noinline))
#else
#define KEEP __attribute__((noipa))
#endif
#define INLINE static inline __attribute__((always_inline))

/* After a function's last call, this keeps that call from becoming a jump. */
#define STAY() __asm__ volatile("" ::: "memory")

#define CHECK(condition)                                                       \
   do {                                                                        \
      if (!(condition)) {                                                      \
         fprintf(stderr, "line %d: %s (%m)\n", __LINE__, #condition);          \
         _exit(99);                                                            \
      }                                                                        \
   } while (0)

INLINE long long
time_ns(clockid_t clock)
{
   struct timespec time;
   clock_gettime(clock, &time);
   return time.tv_sec * 1000000000LL + time.tv_nsec;
}

INLINE void
count_to(int end)
{
   for (int i = 0; i < end; i++)
      STAY();
}

INLINE void
spin(int ms)
{
   FOR_CPU_MS(ms)
      count_to(200000);
}

/* Prints when a statement ran, for a test to compare with the samples. */
#define MARK(name, statement)                                                  \
   do {                                                                        \
      const long long start_ns = time_ns(CLOCK_MONOTONIC);                     \
      statement;                                                               \
      dprintf(STDOUT_FILENO, "%s %d %lld %lld\n", name, gettid(), start_ns,    \
              time_ns(CLOCK_MONOTONIC));                                       \
   } while (0)
