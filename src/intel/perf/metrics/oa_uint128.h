/* SPDX-License-Identifier: MIT */

/*
 * Unsigned 128-bit integers, which wrap like C's unsigned types. Compilers have
 * such a type only on 64-bit hosts, so elsewhere we use a struct of two halves.
 * To build on both, use these functions instead of C's operators.
 */

#ifndef OA_UINT128_H
#define OA_UINT128_H

#include <stdbool.h>
#include <stdint.h>

#define OA_UNUSED __attribute__((unused))
#define OA_INLINE static inline OA_UNUSED

/* For functions that must not be inlined: hundreds of equations call them, and
 * inlining would make that generated code slow to compile.
 */
#define OA_SHARED static __attribute__((noinline, unused))

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 oa_uint128;

OA_INLINE oa_uint128
oa_join(uint64_t high, uint64_t low)
{
   return (oa_uint128)high << 64 | low;
}

OA_INLINE uint64_t
oa_high(oa_uint128 a)
{
   return (uint64_t)(a >> 64);
}

OA_INLINE uint64_t
oa_low(oa_uint128 a)
{
   return (uint64_t)a;
}

OA_INLINE bool
oa_less128(oa_uint128 a, oa_uint128 b)
{
   return a < b;
}

OA_INLINE oa_uint128
oa_add128(oa_uint128 a, oa_uint128 b)
{
   return a + b;
}

OA_INLINE oa_uint128
oa_difference128(oa_uint128 a, oa_uint128 b)
{
   return a - b;
}

OA_INLINE oa_uint128
oa_multiply128(oa_uint128 a, oa_uint128 b)
{
   return a * b;
}

/* Returns a / b, rounded down. b must not be 0. */
OA_INLINE oa_uint128
oa_quotient128(oa_uint128 a, oa_uint128 b)
{
   return a / b;
}

#else

typedef struct {
   uint64_t high, low;
} oa_uint128;

OA_INLINE oa_uint128
oa_join(uint64_t high, uint64_t low)
{
   return (oa_uint128){high, low};
}

OA_INLINE uint64_t
oa_high(oa_uint128 a)
{
   return a.high;
}

OA_INLINE uint64_t
oa_low(oa_uint128 a)
{
   return a.low;
}

OA_SHARED bool
oa_less128(oa_uint128 a, oa_uint128 b)
{
   return a.high != b.high ? a.high < b.high : a.low < b.low;
}

OA_SHARED oa_uint128
oa_add128(oa_uint128 a, oa_uint128 b)
{
   const uint64_t low = a.low + b.low;
   return oa_join(a.high + b.high + (low < a.low), low);
}

OA_SHARED oa_uint128
oa_difference128(oa_uint128 a, oa_uint128 b)
{
   return oa_join(a.high - b.high - (a.low < b.low), a.low - b.low);
}

OA_SHARED oa_uint128
oa_multiply128(oa_uint128 a, oa_uint128 b)
{
   /* The result is truncated to 128 bits, so of the partial products only a.low
    * * b.low is needed beyond its low 64 bits. Compute its high half
    * ("carried") by long multiplication with 32-bit digits. The sums cannot
    * overflow: 64 bits are enough for a product of two digits plus two more
    * digits.
    */
   const uint64_t a0 = (uint32_t)a.low, a1 = a.low >> 32;
   const uint64_t b0 = (uint32_t)b.low, b1 = b.low >> 32;
   const uint64_t first = a1 * b0 + (a0 * b0 >> 32);
   const uint64_t second = a0 * b1 + (uint32_t)first;
   const uint64_t carried = a1 * b1 + (first >> 32) + (second >> 32);

   return oa_join(carried + a.high * b.low + a.low * b.high, a.low * b.low);
}

/* Returns a / b, rounded down. b must not be 0. */
OA_SHARED oa_uint128
oa_quotient128(oa_uint128 a, oa_uint128 b)
{
   /* Binary long division. Each step shifts the top bit of "a" into the
    * remainder, and one bit of the quotient into the bottom of "a". The
    * remainder cannot overflow, since it never has more bits than were shifted
    * in.
    */
   oa_uint128 remainder = {0, 0};
   for (int i = 0; i < 128; i++) {
      remainder = oa_add128(remainder, remainder);
      remainder.low |= a.high >> 63;
      a = oa_add128(a, a);
      if (!oa_less128(remainder, b)) {
         remainder = oa_difference128(remainder, b);
         a.low |= 1;
      }
   }
   return a;
}

#endif

OA_INLINE oa_uint128
oa_widen(uint64_t a)
{
   return oa_join(0, a);
}

OA_INLINE bool
oa_is_zero128(oa_uint128 a)
{
   return !(oa_high(a) | oa_low(a));
}

OA_INLINE oa_uint128
oa_and128(oa_uint128 a, oa_uint128 b)
{
   return oa_join(oa_high(a) & oa_high(b), oa_low(a) & oa_low(b));
}

OA_INLINE oa_uint128
oa_or128(oa_uint128 a, oa_uint128 b)
{
   return oa_join(oa_high(a) | oa_high(b), oa_low(a) | oa_low(b));
}

#endif
