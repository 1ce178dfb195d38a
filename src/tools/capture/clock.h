/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>
#include <time.h>

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S  UINT64_C(1000000000)

static inline uint64_t
clock_ns(clockid_t clock)
{
   struct timespec time = {0};
   clock_gettime(clock, &time);
   return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* All timestamps that the profiler records inside the profiled program come
 * from this clock.
 */
static inline uint64_t
now_ns(void)
{
   return clock_ns(CLOCK_MONOTONIC);
}
