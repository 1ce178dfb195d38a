/* SPDX-License-Identifier: MIT */

/* GPU time, in nanoseconds since the device started. */

#pragma once

#include "common/sim.h"

uint64_t monotonic_ns(void);
uint64_t clock_now_ns(void);
void clock_restart(uint64_t gpu_ns, uint64_t speed);
uint64_t clock_to_monotonic_ns(uint64_t gpu_ns);
uint64_t clock_ticks(uint64_t gpu_ns);
uint64_t clock_timestamp_register(uint64_t gpu_ns);

/* The first of start, start + period, ... that is later than time_ns. */
static inline uint64_t
first_after(uint64_t time_ns, uint64_t start_ns, uint64_t period_ns)
{
   if (time_ns < start_ns)
      return start_ns;
   return start_ns + ((time_ns - start_ns) / period_ns + 1) * period_ns;
}
