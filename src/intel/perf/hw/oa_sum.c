/* SPDX-License-Identifier: MIT */

#include "oa_sum.h"

#include "util/bitscan.h"

#include "oa_ticks.h"

/* The GPU's 36-bit timestamp wraps. To work out how often it has wrapped, we
 * estimate when a piece of work ran from the CPU time at which it was
 * submitted. The answer is right if the work ran at most this many ticks (an
 * eighth of the timestamp's range) before the estimate, and at most seven
 * eighths of the range after it.
 */
#define EARLY_TICKS (INT64_C(1) << 33)

/* Counters are added up in blocks of this many, because at -O2 the compiler
 * vectorizes only loops of a fixed length.
 */
#define BLOCK 8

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

/* Adds bits 39:32 of the differences of 40-bit counters. add_narrow() adds
 * their low 32 bits.
 */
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

static inline void
add_b_and_c(struct oa_totals *totals, const uint32_t *from, const uint32_t *to)
{
   add_narrow(totals->b, from, to, OA_B_COUNTERS);
   add_narrow(totals->c, from + OA_B_COUNTERS, to + OA_B_COUNTERS,
              OA_C_COUNTERS);
}

static inline void
add_clock_and_a(struct oa_totals *totals, const struct oa_report_format *format,
                const struct oa_report *from, const struct oa_report *to)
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
}

void
oa_add_report_step(struct oa_totals *totals,
                   const struct oa_report_format *format,
                   const struct oa_report *from, const struct oa_report *to)
{
   add_clock_and_a(totals, format, from, to);
   add_b_and_c(totals, &from->dw[OA_REPORT_B_DW], &to->dw[OA_REPORT_B_DW]);
}

void
oa_add_report_counts(struct oa_totals *totals, const struct oa_totals *added)
{
   totals->clocks += added->clocks;
   for (unsigned i = 0; i < OA_MAX_A_COUNTERS; i++)
      totals->a[i] += added->a[i];
   for (unsigned i = 0; i < OA_B_COUNTERS; i++)
      totals->b[i] += added->b[i];
   for (unsigned i = 0; i < OA_C_COUNTERS; i++)
      totals->c[i] += added->c[i];
}

static void
add_time(struct oa_sum *sum, const struct oa_device *device,
         const struct oa_interval *interval)
{
   int64_t begin = oa_interval_begin_ticks(interval);

   if (sum->totals.spans == 0) {
      sum->first_ticks = sum->last_ticks = begin;
   } else {
      /* Use the CPU's clock to work out how often the GPU's timestamp has
       * wrapped since the previous interval.
       */
      const int64_t later_ns = interval->submitted_ns - sum->last_submitted_ns;
      const int64_t later_ticks = oa_ns_to_ticks(device, MAX2(later_ns, 0));
      begin =
         oa_ticks_unwrap(begin, sum->last_ticks + later_ticks - EARLY_TICKS);
   }

   const int64_t length = oa_interval_ticks(interval);
   sum->first_ticks = MIN2(sum->first_ticks, begin);
   if (begin + length >= sum->last_ticks) {
      sum->last_ticks = begin + length;
      sum->last_submitted_ns = interval->submitted_ns;
   }
   sum->totals.wall_ticks = sum->last_ticks - sum->first_ticks;
   sum->totals.ticks += oa_interval_own_ticks(interval);
}

void
oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
           const struct oa_interval *interval,
           const struct oa_totals *stream_counts)
{
   const struct oa_snapshot *begin = interval->begin, *end = interval->end;
   const bool first = sum->totals.spans == 0;

   add_time(sum, device, interval);
   sum->totals.spans++;

   u_foreach_bit(index, interval->wanted.register_mask) {
      sum->totals.registers[index] +=
         oa_snapshot_register_delta(device, begin, end, index);
   }

   if (interval->wanted.gauge_count) {
      if (first)
         sum->first_gauge = oa_snapshot_gauge(begin, 0);
      sum->last_gauge = oa_snapshot_gauge(end, 0);
   }

   if (!interval->wanted.report)
      return;
   if (first)
      sum->first_report_timestamp = begin->report->dw[OA_REPORT_TIMESTAMP_DW];
   if (oa_interval_needs_stream(device, interval)) {
      oa_add_report_counts(&sum->totals, stream_counts);
      sum->totals.switch_ticks += stream_counts->switch_ticks;
   } else if (interval->wanted.global_counters) {
      add_clock_and_a(&sum->totals, device->format, begin->report, end->report);
      add_b_and_c(&sum->totals, oa_snapshot_global_counters(begin) + 1,
                  oa_snapshot_global_counters(end) + 1);
   } else {
      oa_add_report_step(&sum->totals, device->format, begin->report,
                         end->report);
   }
}
