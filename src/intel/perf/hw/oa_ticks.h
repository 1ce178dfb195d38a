/* SPDX-License-Identifier: MIT */

/*
 * GPU time. The TIMESTAMP register has 36 bits, and at 12.5 MHz it wraps every
 * 92 minutes; a report holds its low 32 bits. Unsigned ticks are the register's
 * values. Signed ticks are unwrapped: they go on counting past each wrap.
 */

#ifndef OA_TICKS_H
#define OA_TICKS_H

#include <stdint.h>

#include "util/u_math.h"

#define OA_TICK_BITS 36

/* value * times / per, without overflow in the product. */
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

/* Takes the two to be less than half a wrap apart: negative if "to" is the
 * earlier.
 */
static inline int64_t
oa_ticks_between(uint64_t from, uint64_t to)
{
   return util_sign_extend(oa_ticks_wrap(to - from), OA_TICK_BITS);
}

/* The time closest to "near" that ends in these 32 bits. */
static inline uint64_t
oa_ticks_near(uint32_t low_bits, uint64_t near)
{
   return oa_ticks_wrap(near + (int32_t)(low_bits - (uint32_t)near));
}

/* The first time from "earliest" on at which the register shows "ticks". */
static inline int64_t
oa_ticks_unwrap(uint64_t ticks, int64_t earliest)
{
   return earliest + oa_ticks_wrap(ticks - earliest);
}

#endif
