/* SPDX-License-Identifier: MIT */

/*
 * Exact arithmetic on unsigned integers of 64, 128 and 1024 bits, for the
 * generated counter equations. The generator knows the largest value of each
 * operand and picks a width that is enough, so nothing here checks for
 * overflow.
 *
 * A subtraction that would be negative gives 0, and so does a division by 0.
 * provided(a, b) gives a if b is not 0, and else 0. The result of a 1024-bit
 * ("wide") operation must not be one of its own operands.
 */

#ifndef OA_EXACT_H
#define OA_EXACT_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "oa_tables.h"
#include "oa_uint128.h"

/* Whether dividing two doubles always gives the double nearest to the exact
 * quotient. That is false on the x87 FPU (FLT_EVAL_METHOD 2), which rounds the
 * quotient twice: to a 64-bit mantissa, and then to 53 bits.
 */
#define OA_DIVISION_ROUNDS_ONCE (FLT_EVAL_METHOD != 2)

OA_INLINE uint64_t
oa_subtract64(uint64_t a, uint64_t b)
{
   return b < a ? a - b : 0;
}

OA_INLINE uint64_t
oa_min64(uint64_t a, uint64_t b)
{
   return a < b ? a : b;
}

OA_INLINE uint64_t
oa_max64(uint64_t a, uint64_t b)
{
   return b < a ? a : b;
}

OA_INLINE uint64_t
oa_provided64(uint64_t a, uint64_t b)
{
   return b ? a : 0;
}

OA_INLINE oa_uint128
oa_subtract128(oa_uint128 a, oa_uint128 b)
{
   return oa_less128(b, a) ? oa_difference128(a, b) : oa_widen(0);
}

OA_INLINE oa_uint128
oa_min128(oa_uint128 a, oa_uint128 b)
{
   return oa_less128(a, b) ? a : b;
}

OA_INLINE oa_uint128
oa_max128(oa_uint128 a, oa_uint128 b)
{
   return oa_less128(b, a) ? a : b;
}

OA_INLINE oa_uint128
oa_provided128(oa_uint128 a, oa_uint128 b)
{
   return oa_is_zero128(b) ? b : a;
}

OA_SHARED uint64_t
oa_divide64(uint64_t a, uint64_t b)
{
   return b ? a / b : 0;
}

OA_SHARED oa_uint128
oa_divide128(oa_uint128 a, oa_uint128 b)
{
   if (oa_is_zero128(b))
      return b;
   return oa_high(a) | oa_high(b) ? oa_quotient128(a, b)
                                  : oa_widen(oa_low(a) / oa_low(b));
}

#define OA_WIDE_LIMBS 16

struct oa_wide {
   uint64_t limbs[OA_WIDE_LIMBS]; /* least significant first */
};

OA_SHARED void
oa_wide_set(struct oa_wide *result, oa_uint128 value)
{
   *result = (struct oa_wide){{oa_low(value), oa_high(value)}};
}

OA_SHARED oa_uint128
oa_wide_low(const struct oa_wide *a)
{
   return oa_join(a->limbs[1], a->limbs[0]);
}

OA_SHARED int
oa_wide_bits(const struct oa_wide *a)
{
   for (int i = OA_WIDE_LIMBS - 1; i >= 0; i--) {
      if (a->limbs[i])
         return 64 * (i + 1) - __builtin_clzll(a->limbs[i]);
   }
   return 0;
}

OA_SHARED bool
oa_wide_less(const struct oa_wide *a, const struct oa_wide *b)
{
   for (int i = OA_WIDE_LIMBS - 1; i >= 0; i--) {
      if (a->limbs[i] != b->limbs[i])
         return a->limbs[i] < b->limbs[i];
   }
   return false;
}

OA_SHARED void
oa_wide_min(struct oa_wide *result, const struct oa_wide *a,
            const struct oa_wide *b)
{
   *result = oa_wide_less(a, b) ? *a : *b;
}

OA_SHARED void
oa_wide_max(struct oa_wide *result, const struct oa_wide *a,
            const struct oa_wide *b)
{
   *result = oa_wide_less(a, b) ? *b : *a;
}

OA_SHARED void
oa_wide_provided(struct oa_wide *result, const struct oa_wide *a,
                 const struct oa_wide *b)
{
   *result = oa_wide_bits(b) ? *a : *b;
}

/* One step of adding long integers that are stored as 64-bit digits ("limbs").
 * Returns a + b + the carry. The carry is the high 64 bits of "previous", this
 * function's result for the next lower limb.
 */
OA_INLINE oa_uint128
oa_add_limb(oa_uint128 previous, oa_uint128 a, uint64_t b)
{
   return oa_add128(oa_add128(a, oa_widen(b)), oa_widen(oa_high(previous)));
}

OA_SHARED void
oa_wide_add(struct oa_wide *result, const struct oa_wide *a,
            const struct oa_wide *b)
{
   oa_uint128 sum = oa_widen(0);
   for (int i = 0; i < OA_WIDE_LIMBS; i++) {
      sum = oa_add_limb(sum, oa_widen(a->limbs[i]), b->limbs[i]);
      result->limbs[i] = oa_low(sum);
   }
}

OA_SHARED void
oa_wide_subtract(struct oa_wide *result, const struct oa_wide *a,
                 const struct oa_wide *b)
{
   bool borrow = false;
   for (int i = 0; i < OA_WIDE_LIMBS; i++) {
      const uint64_t difference = a->limbs[i] - b->limbs[i];
      result->limbs[i] = difference - borrow;
      borrow = a->limbs[i] < b->limbs[i] || (borrow && !difference);
   }
   if (borrow)
      oa_wide_set(result, oa_widen(0));
}

OA_SHARED void
oa_wide_multiply(struct oa_wide *result, const struct oa_wide *a,
                 const struct oa_wide *b)
{
   oa_wide_set(result, oa_widen(0));
   for (int i = 0; i < OA_WIDE_LIMBS; i++) {
      if (!a->limbs[i])
         continue;
      oa_uint128 sum = oa_widen(0);
      for (int j = 0; i + j < OA_WIDE_LIMBS; j++) {
         const oa_uint128 product =
            oa_multiply128(oa_widen(a->limbs[i]), oa_widen(b->limbs[j]));
         sum = oa_add_limb(sum, product, result->limbs[i + j]);
         result->limbs[i + j] = oa_low(sum);
      }
   }
}

OA_SHARED void
oa_wide_shift_left(struct oa_wide *result, const struct oa_wide *a, int bits)
{
   struct oa_wide factor = {{0}};
   factor.limbs[bits / 64] = UINT64_C(1) << bits % 64;
   oa_wide_multiply(result, &factor, a);
}

/* Computes a / b by long division; b must not be 0. Returns whether there is a
 * remainder.
 */
OA_SHARED bool
oa_wide_divide_long(struct oa_wide *result, const struct oa_wide *a,
                    const struct oa_wide *b)
{
   struct oa_wide remainder = *a;
   oa_wide_set(result, oa_widen(0));
   for (int bit = oa_wide_bits(a) - oa_wide_bits(b); bit >= 0; bit--) {
      struct oa_wide multiple;
      oa_wide_shift_left(&multiple, b, bit);
      if (!oa_wide_less(&remainder, &multiple)) {
         const struct oa_wide before = remainder;
         oa_wide_subtract(&remainder, &before, &multiple);
         result->limbs[bit / 64] |= UINT64_C(1) << bit % 64;
      }
   }
   return oa_wide_bits(&remainder) != 0;
}

OA_SHARED void
oa_wide_divide(struct oa_wide *result, const struct oa_wide *a,
               const struct oa_wide *b)
{
   const int divisor_bits = oa_wide_bits(b);
   if (!divisor_bits || (divisor_bits <= 128 && oa_wide_bits(a) <= 128))
      oa_wide_set(result, oa_divide128(oa_wide_low(a), oa_wide_low(b)));
   else
      oa_wide_divide_long(result, a, b);
}

/* Returns the double nearest to a / b, or 0 if b is 0. Both must be below
 * 2^896.
 */
OA_SHARED double
oa_wide_nearest(const struct oa_wide *a, const struct oa_wide *b)
{
   const int a_bits = oa_wide_bits(a);
   const int b_bits = oa_wide_bits(b);
   if (!a_bits || !b_bits)
      return 0;
   if (OA_DIVISION_ROUNDS_ONCE && a_bits <= 53 && b_bits <= 53)
      return (double)a->limbs[0] / (double)b->limbs[0];

   /* Scale the operands so that the quotient has 62 or 63 bits. Its lowest bit
    * is set if there is a remainder, so that the conversion to double rounds as
    * it would for the exact quotient.
    */
   const int shift = 62 + b_bits - a_bits;
   struct oa_wide dividend;
   struct oa_wide divisor;
   struct oa_wide quotient;
   oa_wide_shift_left(&dividend, a, shift > 0 ? shift : 0);
   oa_wide_shift_left(&divisor, b, shift > 0 ? 0 : -shift);
   const bool inexact = oa_wide_divide_long(&quotient, &dividend, &divisor);
   return ldexp((double)(quotient.limbs[0] | inexact), -shift);
}

/* Returns the double nearest to a / b, or 0 if b is 0. */
OA_SHARED double
oa_nearest(oa_uint128 a, oa_uint128 b)
{
   if (oa_is_zero128(b))
      return 0;
   if (OA_DIVISION_ROUNDS_ONCE &&
       oa_less128(oa_or128(a, b), oa_widen(UINT64_C(1) << 53)))
      return (double)(int64_t)oa_low(a) / (double)(int64_t)oa_low(b);

   struct oa_wide dividend;
   struct oa_wide divisor;
   oa_wide_set(&dividend, a);
   oa_wide_set(&divisor, b);
   return oa_wide_nearest(&dividend, &divisor);
}

/*
 * The functions below convert the result of a counter's formula to a union
 * oa_value. The C function that is generated for each formula ends with a tail
 * call to one of them, such as oa_exact() or oa_ratio(). Sharing them keeps the
 * generated code small.
 */

OA_INLINE union oa_value
oa_exact(uint64_t a)
{
   return (union oa_value){.u64 = a};
}

OA_SHARED union oa_value
oa_saturated(oa_uint128 a)
{
   return oa_exact(oa_high(a) ? UINT64_MAX : oa_low(a));
}

OA_SHARED union oa_value
oa_wide_saturated(const struct oa_wide *a)
{
   return oa_exact(oa_wide_bits(a) > 64 ? UINT64_MAX : a->limbs[0]);
}

OA_SHARED union oa_value
oa_ratio(oa_uint128 a, oa_uint128 b)
{
   return (union oa_value){.f64 = oa_nearest(a, b)};
}

OA_SHARED union oa_value
oa_wide_ratio(const struct oa_wide *a, const struct oa_wide *b)
{
   return (union oa_value){.f64 = oa_wide_nearest(a, b)};
}

/* Returns the percentage a / b, limited to 100; the caller has already scaled
 * "a" to percent. The limit is applied after the quotient is rounded to a
 * double, which gives the same result as applying it to the exact quotient.
 */
OA_SHARED union oa_value
oa_percentage(oa_uint128 a, oa_uint128 b)
{
   const double ratio = oa_nearest(a, b);
   return (union oa_value){.f64 = ratio < 100 ? ratio : 100};
}

OA_SHARED union oa_value
oa_wide_percentage(const struct oa_wide *a, const struct oa_wide *b)
{
   const double ratio = oa_wide_nearest(a, b);
   return (union oa_value){.f64 = ratio < 100 ? ratio : 100};
}

/* Returns (a - b) / divisor, which may be negative. oa_subtract128() stops at
 * 0, so at least one of the two terms below is 0, and the result is rounded
 * only once.
 */
OA_SHARED union oa_value
oa_signed_ratio(oa_uint128 a, oa_uint128 b, oa_uint128 divisor)
{
   return (union oa_value){.f64 = oa_nearest(oa_subtract128(a, b), divisor) -
                                  oa_nearest(oa_subtract128(b, a), divisor)};
}

OA_SHARED union oa_value
oa_wide_signed_ratio(const struct oa_wide *a, const struct oa_wide *b,
                     const struct oa_wide *divisor)
{
   struct oa_wide above;
   struct oa_wide below;
   oa_wide_subtract(&above, a, b);
   oa_wide_subtract(&below, b, a);
   return (union oa_value){.f64 = oa_wide_nearest(&above, divisor) -
                                  oa_wide_nearest(&below, divisor)};
}

#endif
