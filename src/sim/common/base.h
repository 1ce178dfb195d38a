/* SPDX-License-Identifier: MIT */

#pragma once

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/types.h>

#define EXPORT       __attribute__((visibility("default")))
#define PRINTF(f, a) __attribute__((format(printf, f, a)))
#define COUNT_OF(a)  (sizeof(a) / sizeof((a)[0]))
#define BIT(n)       (UINT64_C(1) << (n))

/* A time that never comes. It is later than every real time, so it is used to
 * mean "no event is due" or "no deadline".
 */
#define NEVER UINT64_MAX

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S  UINT64_C(1000000000)

#define PAGE_B UINT64_C(4096)

/* Returns bits `high` down to `low` of the dword, both included. */
static inline uint32_t
bits(uint32_t dword, unsigned high, unsigned low)
{
   return (dword >> low) & (BIT(high - low + 1) - 1);
}
