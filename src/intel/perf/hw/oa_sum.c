/* SPDX-License-Identifier: MIT */

#include "oa_sum.h"

#include "util/bitscan.h"

#include "oa_ticks.h"

/* Eleven minutes: how much sooner than its submission suggests a span may come.
 * The rest of the timestamp's circle is left for coming later.
 */
#define EARLY_TICKS (INT64_C(1) << 33)

static uint64_t
begin_ticks(const struct oa_interval *interval)
{
   return oa_snapshot_ticks(interval->begin, interval->wanted.report);
}

static uint64_t
end_ticks(const struct oa_interval *interval)
{
   return oa_snapshot_ticks(interval->end, interval->wanted.report);
}

static uint64_t
length_ticks(const struct oa_interval *interval)
{
   return oa_ticks_wrap(end_ticks(interval) - begin_ticks(interval));
}

bool
oa_interval_is_long(const struct oa_device *device,
                    const struct oa_interval *interval)
{
   return interval->wanted.report &&
          length_ticks(interval) > device->safe_ticks;
}

enum oa_bridge
oa_interval_bridge(const struct oa_device *device,
                   const struct oa_history *history,
                   const struct oa_interval *interval)
{
   return oa_history_bridge(history, device, begin_ticks(interval),
                            end_ticks(interval));
}

static void
add_time(struct oa_sum *sum, const struct oa_interval *interval)
{
   int64_t begin = begin_ticks(interval);

   if (sum->totals.spans == 0) {
      sum->first_ticks = sum->last_ticks = begin;
   } else {
      /* The CPU's clock tells how often the GPU's wrapped in between. */
      const int64_t earliest =
         sum->last_ticks - EARLY_TICKS +
         (interval->submitted_ns - sum->last_submitted_ns) / OA_TICK_NS;
      begin = earliest + oa_ticks_wrap(begin - earliest);
   }

   const int64_t length = length_ticks(interval);
   sum->first_ticks = MIN2(sum->first_ticks, begin);
   if (begin + length >= sum->last_ticks) {
      sum->last_ticks = begin + length;
      sum->last_submitted_ns = interval->submitted_ns;
   }
   sum->totals.wall_ticks = sum->last_ticks - sum->first_ticks;
   sum->totals.ticks += length;
}

void
oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
           const struct oa_history *history, const struct oa_interval *interval)
{
   const struct oa_snapshot *begin = interval->begin, *end = interval->end;
   const bool first = sum->totals.spans == 0;

   add_time(sum, interval);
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
   if (oa_interval_is_long(device, interval)) {
      oa_history_accumulate(history, device, begin->report,
                            begin_ticks(interval), end->report,
                            end_ticks(interval), &sum->totals);
   } else {
      oa_report_accumulate(device->format, begin->report, end->report,
                           &sum->totals);
   }
}
