/* SPDX-License-Identifier: MIT */

/*
 * Accounts for all of the calling thread's time. As with a stopwatch, the time
 * is divided into "laps", each of which starts where the previous one ended.
 * The profiler ends a lap on entering and on leaving an API call, and "charges"
 * it: it adds the lap to the frame's total for one activity, such as drawing.
 */

#pragma once

#include "quick_clock.h"
#include "spool.h"

/* A lap is a thread's time between two calls of thread_time_lap(). If "ns"
 * exceeds running_ns + blocked_ns, the thread spent the rest waiting for a core
 * that the program's own threads were using.
 */
struct lap {
   uint64_t end_ns;

   /* The length of this stretch of the thread's time, minus starved_ns, the
    * time spent waiting for a core that another process was using.
    */
   uint64_t ns;

   uint64_t running_ns;
   uint64_t blocked_ns;

   /* The part of blocked_ns in which no other thread of the process ran and
    * none read from a disk. The thread was then not waiting for the program's
    * own work.
    */
   uint64_t quiet_ns;

   /* The part of running_ns that major page faults took. */
   uint64_t fault_running_ns;

   /* The part of blocked_ns that major page faults took. */
   uint64_t fault_blocked_ns;

   /* The time spent waiting for a core that another process had. */
   uint64_t starved_ns;
};

/* What thread_time_lap() needs to measure the time since its previous call.
 * Only thread_time.c and this header's inline functions may use it.
 */
extern _Thread_local struct thread_laps {
   /* When the thread last called thread_time_lap(). */
   uint64_t start_ns;

   struct quick_clock clock;
} thread_laps;

struct lap thread_time_end_long_lap(void);

/* The fast path of thread_time_lap(), which makes no system call. It stores the
 * time since the previous call in *lap, and counts all of it as running. If the
 * thread's CPU clock is due to be read, as it is every quarter of a
 * millisecond, it changes nothing and returns false.
 */
static inline __attribute__((always_inline)) bool
thread_time_try_short_lap(struct lap *lap)
{
   uint64_t end_ns;
   if (!quick_clock_read(&thread_laps.clock, &end_ns) ||
       end_ns < thread_laps.start_ns)
      return false;

   const uint64_t ns = end_ns - thread_laps.start_ns;
   thread_laps.start_ns = end_ns;
   *lap = (struct lap){.end_ns = end_ns, .ns = ns, .running_ns = ns};
   return true;
}

/* Returns how the thread spent its time since the previous call, like the lap
 * button of a stopwatch. Any wait for a core that another process had is added
 * to the frame's totals here, and is left out of the result's "ns". The caller
 * must add "ns" to the total for whatever the thread was doing, as
 * thread_time_charge() does.
 */
static inline struct lap
thread_time_lap(void)
{
   struct lap lap;
   return thread_time_try_short_lap(&lap) ? lap : thread_time_end_long_lap();
}

/* Returns the thread's CPU time as of roughly its last thread_time_lap(). */
uint64_t thread_time_cpu_ns(void);

/* Returns how much time the thread has spent on each activity in its current
 * frame.
 */
static inline struct spool_times *
thread_time_sums(void)
{
   extern _Thread_local struct spool_times thread_sums;
   return &thread_sums;
}

/* Adds a stretch of time to the thread's totals for its frame: the blocked part
 * to "when_blocked", and the rest to "activity".
 */
static inline void
thread_time_charge(const struct lap *lap, enum spool_activity activity,
                   enum spool_activity when_blocked)
{
   struct spool_times *sums = thread_time_sums();
   sums->ns[activity] += lap->ns - lap->blocked_ns;
   sums->ns[when_blocked] += lap->blocked_ns;
}

/* Counts the time since the last thread_time_lap() as the profiler's overhead,
 * and returns the current time. Any part in which the thread was blocked counts
 * as a wait for the GPU instead. The profiler never waits on purpose, so the
 * driver must have blocked it because the GPU was behind. Without the profiler,
 * the program's next call would have had that wait.
 */
static inline uint64_t
thread_time_leave_profiler(void)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_PROFILER, SPOOL_IN_GPU);
   return lap.end_ns;
}
