/* SPDX-License-Identifier: MIT */

/*
 * Where the calling thread's time goes. It is cut into laps, with no gap
 * between them, and the layer charges each lap to an activity.
 */

#pragma once

#include "quick_clock.h"
#include "spool.h"

/* The part of `ns` that is neither running nor blocked was spent waiting for a
 * core that the program's own threads had.
 */
struct lap {
   uint64_t end_ns;
   uint64_t ns; /* without starved_ns */
   uint64_t running_ns;
   uint64_t blocked_ns;
   uint64_t quiet_ns;         /* of blocked_ns: the whole process did nothing */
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

/* Ends the lap that began where the last one ended, and charges its starved
 * part to SPOOL_IN_STARVED. The caller charges lap::ns.
 */
static inline struct lap
thread_time_lap(void)
{
   struct lap lap;
   return thread_time_try_short_lap(&lap) ? lap : thread_time_end_long_lap();
}

/* The CPU time that the thread had used about when its last lap ended. */
uint64_t thread_time_cpu_ns(void);

/* The sums of the current frame, to add to. */
static inline struct spool_times *
thread_time_sums(void)
{
   extern _Thread_local struct spool_times thread_sums;
   return &thread_sums;
}

/* Charges a lap to one activity, but the time that it was blocked to another.
 */
static inline void
thread_time_charge(const struct lap *lap, enum spool_activity activity,
                   enum spool_activity when_blocked)
{
   struct spool_times *sums = thread_time_sums();
   sums->ns[activity] += lap->ns - lap->blocked_ns;
   sums->ns[when_blocked] += lap->blocked_ns;
}

/* Ends a lap in ours. We wait for nothing ourselves, so if the driver blocked,
 * the device was behind, and would have held up the program's next call.
 */
static inline uint64_t
thread_time_leave_profiler(void)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_PROFILER, SPOOL_IN_GPU);
   return lap.end_ns;
}
