/* SPDX-License-Identifier: MIT */

/*
 * A clock that gives CLOCK_MONOTONIC at half the cost, for timing small draws.
 *
 * clock_gettime() waits for all earlier instructions to finish before it reads
 * the CPU's time-stamp counter. This clock reads the counter without waiting,
 * and extrapolates from an "anchor": a moment at which the thread read both the
 * counter and CLOCK_MONOTONIC. An anchor expires after a fraction of a
 * millisecond, so the error from an inexact rate stays smaller than the time
 * that one reading takes.
 */

#pragma once

#include <stdbool.h>
#include <stdint.h>

#define QUICK_CLOCK_RATE_BITS 24

struct quick_clock {
   uint64_t anchor_ticks;
   uint64_t anchor_ns;

   /* anchor_ticks (the CPU's time-stamp counter) and anchor_ns
    * (CLOCK_MONOTONIC) were read at the same moment. quick_clock_read()
    * extrapolates the time from them for this many ticks after that moment, and
    * fails afterwards. If this is 0, it always fails.
    */
   uint64_t valid_ticks;

   /* The length of one tick of the CPU's time-stamp counter, in nanoseconds, as
    * a fixed-point number with QUICK_CLOCK_RATE_BITS bits of fraction. It is 0
    * while it is not known.
    */
   uint64_t ns_per_tick;

   /* The length of a tick of the CPU's time-stamp counter is measured
    * repeatedly against CLOCK_MONOTONIC. The current measurement began when the
    * two clocks read rate_start_ticks and rate_start_ns. measured_ns_per_tick
    * is the previous one's result.
    */
   uint64_t rate_start_ticks;
   uint64_t rate_start_ns;
   uint64_t measured_ns_per_tick;
};

static inline uint64_t
quick_clock_ticks(void)
{
#if defined(__x86_64__) || defined(__i386__)
   return __builtin_ia32_rdtsc();
#else
   return 0;
#endif
}

/* Extrapolates CLOCK_MONOTONIC from the time-stamp counter. Returns false if
 * quick_clock_anchor() has not read both clocks together recently enough for
 * that to be accurate.
 */
static inline bool
quick_clock_read(const struct quick_clock *clock, uint64_t *time_ns)
{
   if (!clock->valid_ticks)
      return false;
   const uint64_t ticks = quick_clock_ticks() - clock->anchor_ticks;
   *time_ns =
      clock->anchor_ns + (ticks * clock->ns_per_tick >> QUICK_CLOCK_RATE_BITS);
   return ticks < clock->valid_ticks;
}

/* Reads CLOCK_MONOTONIC and the time-stamp counter together, so that
 * quick_clock_read() works until "until_ns". quick_clock_read() keeps failing
 * while the counter's rate is unknown, or if this machine's counter is
 * unreliable.
 */
void quick_clock_anchor(struct quick_clock *clock, uint64_t until_ns);

static inline void
quick_clock_stop(struct quick_clock *clock)
{
   clock->valid_ticks = 0;
}
