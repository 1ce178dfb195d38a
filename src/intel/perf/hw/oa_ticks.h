/* SPDX-License-Identifier: MIT */

/*
 * Arithmetic on GPU timestamps. The TIMESTAMP register has 36 bits, so at 12.5
 * MHz it wraps every 92 minutes. An OA report has only its low 32 bits.
 *
 * By convention, a uint64_t time is a value of the register. An int64_t time is
 * "unwrapped": it keeps counting past each wrap.
 */

#ifndef OA_TICKS_H
#define OA_TICKS_H

#include <stdint.h>

#include "util/u_math.h"

#define OA_TICK_BITS 36

/* Returns value * times / per, without overflowing in value * times. */
static inline uint64_t
oa_scale(uint64_t value, uint64_t times, uint64_t per)
{
   return value / per * times + value % per * times / per;
}

static inline uint64_t
oa_ticks_wrap(uint64_t ticks)
{
   return ticks & BITFIELD64_MASK(OA_TICK_BITS);
}

/* Returns to - from, which is negative if "to" is the earlier time. The two
 * must be less than half a wrap apart.
 */
static inline int64_t
oa_ticks_between(uint64_t from, uint64_t to)
{
   return util_sign_extend(oa_ticks_wrap(to - from), OA_TICK_BITS);
}

/* Returns the timestamp closest to "near" whose low 32 bits are low_bits. */
static inline uint64_t
oa_ticks_near(uint32_t low_bits, uint64_t near)
{
   return oa_ticks_wrap(near + (int32_t)(low_bits - (uint32_t)near));
}

/* Returns the first time, at or after "earliest", at which the 36-bit TIMESTAMP
 * register has the value "ticks". Both "earliest" and the result keep counting
 * past each wrap of the register.
 */
static inline int64_t
oa_ticks_unwrap(uint64_t ticks, int64_t earliest)
{
   return earliest + oa_ticks_wrap(ticks - earliest);
}

#endif
