/* SPDX-License-Identifier: MIT */

/*
 * Accounts for all of the calling thread's time. As with a stopwatch, the time
 * is divided into "laps", each of which starts where the previous one ended. A
 * layer ends a lap on entering and on leaving an API call, and "charges" it: it
 * adds the lap to the frame's total for one activity, such as drawing.
 */

#pragma once

#include "quick_clock.h"
#include "spool.h"

/* If "ns" exceeds running_ns + blocked_ns, the thread spent the rest waiting
 * for a core that the program's own threads were using.
 */
struct lap {
   uint64_t end_ns;
   uint64_t ns; /* without starved_ns */
   uint64_t running_ns;
   uint64_t blocked_ns;

   /* Part of blocked_ns in which the whole process was idle. */
   uint64_t quiet_ns;

   uint64_t fault_running_ns; /* of running_ns: in major page faults */
   uint64_t fault_blocked_ns; /* likewise, of blocked_ns */
   uint64_t starved_ns;       /* waiting for a core that another process had */
};

/* For the inline functions below. */
extern _Thread_local struct thread_laps {
   uint64_t start_ns; /* of the open lap */
   struct quick_clock clock;
} thread_laps;

struct lap thread_time_end_long_lap(void);

/* Like thread_time_lap(), but only for a lap that ends before the thread's CPU
 * clock is due to be read again. Such a lap lasts less than a quarter of a
 * millisecond, and counts as running. Otherwise this returns false, and leaves
 * the lap open.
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

/* Ends the current lap and starts the next. This charges the lap's starved_ns
 * to SPOOL_IN_STARVED, and the caller must charge its "ns".
 */
static inline struct lap
thread_time_lap(void)
{
   struct lap lap;
   return thread_time_try_short_lap(&lap) ? lap : thread_time_end_long_lap();
}

/* Returns the thread's CPU time as of roughly the end of its last lap. */
uint64_t thread_time_cpu_ns(void);

/* Returns the thread's totals for its current frame. */
static inline struct spool_times *
thread_time_sums(void)
{
   extern _Thread_local struct spool_times thread_sums;
   return &thread_sums;
}

/* Charges the lap's blocked time to "when_blocked", and the rest to "activity".
 */
static inline void
thread_time_charge(const struct lap *lap, enum spool_activity activity,
                   enum spool_activity when_blocked)
{
   struct spool_times *sums = thread_time_sums();
   sums->ns[activity] += lap->ns - lap->blocked_ns;
   sums->ns[when_blocked] += lap->blocked_ns;
}

/* Ends a lap that was spent in the layer's own code, and returns the current
 * time. The layer itself never waits. So if the thread blocked in the driver,
 * the GPU was behind and would have blocked the program's next call instead.
 * That time is charged to the GPU.
 */
static inline uint64_t
thread_time_leave_profiler(void)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_PROFILER, SPOOL_IN_GPU);
   return lap.end_ns;
}
