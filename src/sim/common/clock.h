/* SPDX-License-Identifier: MIT */

/* GPU time, in nanoseconds since the device started. */

#pragma once

#include "common/sim.h"

uint64_t monotonic_ns(void);
uint64_t clock_now_ns(void);
void clock_restart(uint64_t gpu_ns, uint64_t speed);
uint64_t clock_to_monotonic_ns(uint64_t gpu_ns);
/* The whole ticks in a duration, and the shortest duration that has so many. */
uint64_t ticks_in(uint64_t duration_ns, uint64_t rate_hz);
uint64_t ticks_duration_ns(uint64_t ticks, uint64_t rate_hz);
/* The timestamp, unwrapped. */
uint64_t clock_ticks(uint64_t gpu_ns);
uint64_t clock_timestamp_register(uint64_t gpu_ns);

/* The first of start, start + period, ... that is later than `time`. */
static inline uint64_t
first_after(uint64_t time, uint64_t start, uint64_t period)
{
   if (time < start)
      return start;
   return start + ((time - start) / period + 1) * period;
}
