/* SPDX-License-Identifier: MIT */

#include "oa_report.h"

#include "drm-uapi/i915_drm.h"
#include "util/macros.h"

#include "oa_ticks.h"

#define WIDE_COUNTER_BITS 40

/* The fastest A counters add two for each EU in each clock. */
#define COUNTS_PER_EU_CLOCK 2

/* At -O2 the compiler vectorises only loops of a fixed length. */
#define BLOCK 8

const struct oa_report_format oa_format_haswell = {
   .i915_format = I915_OA_FORMAT_A45_B8_C8,
   .a_dw = 3,
   .a_count = 45,
};

const struct oa_report_format oa_format_gen8 = {
   .i915_format = I915_OA_FORMAT_A32u40_A4u32_B8_C8,
   .clock_dw = 3,
   .a_dw = 4,
   .a_count = 36,
   .wide_a_count = 32,
   .high_bytes_dw = 40,
};

static inline void
add_narrow(uint64_t *restrict sums, const uint32_t *restrict from,
           const uint32_t *restrict to, size_t count)
{
   size_t done = 0;
   for (; done + BLOCK <= count; done += BLOCK) {
      for (size_t i = 0; i < BLOCK; i++)
         sums[done + i] += (uint32_t)(to[done + i] - from[done + i]);
   }
   for (; done < count; done++)
      sums[done] += (uint32_t)(to[done] - from[done]);
}

/* Adds bits 39:32 of the differences. */
static inline void
add_high_bytes(uint64_t *restrict sums, const uint32_t *restrict from,
               const uint32_t *restrict to, const uint8_t *restrict from_high,
               const uint8_t *restrict to_high, size_t count)
{
   for (size_t done = 0; done < count; done += 2 * BLOCK) {
      for (size_t i = 0; i < 2 * BLOCK; i++) {
         const uint8_t borrow = to[done + i] < from[done + i];
         const uint8_t high = to_high[done + i] - from_high[done + i] - borrow;
         sums[done + i] += (uint64_t)high << 32;
      }
   }
}

void
oa_report_accumulate(const struct oa_report_format *format,
                     const struct oa_report *from, const struct oa_report *to,
                     struct oa_totals *totals)
{
   const uint32_t *from_a = &from->dw[format->a_dw];
   const uint32_t *to_a = &to->dw[format->a_dw];

   if (format->clock_dw) {
      add_narrow(&totals->clocks, &from->dw[format->clock_dw],
                 &to->dw[format->clock_dw], 1);
   }
   add_narrow(totals->a, from_a, to_a, format->a_count);
   add_high_bytes(totals->a, from_a, to_a,
                  (const uint8_t *)&from->dw[format->high_bytes_dw],
                  (const uint8_t *)&to->dw[format->high_bytes_dw],
                  format->wide_a_count);
   add_narrow(totals->b, &from->dw[OA_REPORT_B_DW], &to->dw[OA_REPORT_B_DW],
              OA_B_COUNTERS);
   add_narrow(totals->c, &from->dw[OA_REPORT_C_DW], &to->dw[OA_REPORT_C_DW],
              OA_C_COUNTERS);
}

uint64_t
oa_report_safe_ticks(const struct oa_report_format *format, unsigned eu_count,
                     uint64_t top_gpu_hz)
{
   const unsigned eu_sum_bits = format->wide_a_count ? WIDE_COUNTER_BITS : 32;
   const uint64_t eu_sum_clocks =
      BITFIELD64_MASK(eu_sum_bits) / (COUNTS_PER_EU_CLOCK * MAX2(eu_count, 1));
   const uint64_t clocks = MIN2(eu_sum_clocks, UINT32_MAX);

   /* Two timestamps understate the time between them by up to a tick. */
   return clocks * OA_TICK_HZ / top_gpu_hz - 1;
}
