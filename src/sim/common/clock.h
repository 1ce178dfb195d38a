/* SPDX-License-Identifier: MIT */

/* The simulated GPU's clock. "GPU time" is counted in nanoseconds since the
 * device started, and the `speed` option can make it run faster than real time.
 */

#pragma once

#include "common/sim.h"

uint64_t monotonic_ns(void);
uint64_t clock_now_ns(void);

/* Sets the simulated GPU's clock to gpu_ns. From now on that clock runs `speed`
 * times as fast as real time.
 */
void clock_restart(uint64_t gpu_ns, uint64_t speed);

/* Returns the CLOCK_MONOTONIC time at which the simulated GPU's clock will
 * reach gpu_ns at its present speed. NEVER is returned unchanged.
 */
uint64_t clock_to_monotonic_ns(uint64_t gpu_ns);

/* ticks_in() converts a duration to ticks of a clock, rounding down.
 * ticks_duration_ns() converts ticks to a duration, rounding up.
 */
uint64_t ticks_in(uint64_t duration_ns, uint64_t rate_hz);
uint64_t ticks_duration_ns(uint64_t ticks, uint64_t rate_hz);

/* Returns the GPU's timestamp, in ticks, at the moment when the simulated GPU's
 * clock reads gpu_ns. Unlike the real timestamp register, the result has 64
 * bits and does not wrap.
 */
uint64_t clock_ticks(uint64_t gpu_ns);
uint64_t clock_timestamp_register(uint64_t gpu_ns);

/* Returns the next tick after `time` of a timer that ticks at start, start +
 * period, start + 2 * period, and so on.
 */
static inline uint64_t
first_after(uint64_t time, uint64_t start, uint64_t period)
{
   if (time < start)
      return start;
   return start + ((time - start) / period + 1) * period;
}
