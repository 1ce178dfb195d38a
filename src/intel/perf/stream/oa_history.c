/* SPDX-License-Identifier: MIT */

#include "oa_history.h"

#include "hw/oa_ticks.h"

#define HALF_REPORT_WRAP_TICKS (INT64_C(1) << 31)

static const struct oa_timed_report *
history_end(const struct oa_history *history)
{
   return (const void *)((uintptr_t)history->reports.data +
                         history->reports.size);
}

static const struct oa_timed_report *
first_after(const struct oa_history *history, uint64_t ticks)
{
   const struct oa_timed_report *first = history->reports.data;
   size_t count = history->reports.size / sizeof(*first);

   while (count > 0) {
      const size_t half = count / 2;
      if (oa_ticks_between(ticks, first[half].ticks) > 0) {
         count = half;
      } else {
         first += half + 1;
         count -= half + 1;
      }
   }
   return first;
}

void
oa_history_restart(struct oa_history *history, uint64_t now_ticks)
{
   util_dynarray_fini(&history->reports);
   history->newest_ticks = oa_ticks_wrap(now_ticks - HALF_REPORT_WRAP_TICKS);
   history->horizon_ticks = history->newest_ticks;
}

void
oa_history_finish(struct oa_history *history)
{
   util_dynarray_fini(&history->reports);
}

void
oa_history_resume(struct oa_history *history, uint64_t now_ticks)
{
   if (oa_ticks_wrap(now_ticks - history->newest_ticks) >
       HALF_REPORT_WRAP_TICKS)
      history->newest_ticks = oa_ticks_wrap(now_ticks - HALF_REPORT_WRAP_TICKS);
}

void
oa_history_forget_until(struct oa_history *history, uint64_t ticks)
{
   const struct oa_timed_report *kept = first_after(history, ticks);
   const size_t kept_B = (uintptr_t)history_end(history) - (uintptr_t)kept;

   history->horizon_ticks = ticks;
   if (kept_B == 0) {
      util_dynarray_fini(&history->reports);
   } else if (kept != history->reports.data) {
      memmove(history->reports.data, kept, kept_B);
      history->reports.size = kept_B;
   }
}

void
oa_history_add(struct oa_history *history, const struct oa_report *report)
{
   /* The hardware never leaves the reason empty. */
   if (report->dw[OA_REPORT_ID_DW] == 0)
      return;

   const uint32_t step_ticks =
      report->dw[OA_REPORT_TIMESTAMP_DW] - (uint32_t)history->newest_ticks;
   history->newest_ticks = oa_ticks_wrap(history->newest_ticks + step_ticks);
   if (oa_ticks_between(history->horizon_ticks, history->newest_ticks) <= 0)
      return;

   struct oa_timed_report *entry =
      util_dynarray_grow(&history->reports, struct oa_timed_report, 1);
   if (entry)
      *entry = (struct oa_timed_report){history->newest_ticks, *report};
}

void
oa_history_check_dates(struct oa_history *history, uint64_t now_ticks)
{
   const int64_t age_ticks = oa_ticks_between(history->newest_ticks, now_ticks);

   if (age_ticks < -HALF_REPORT_WRAP_TICKS ||
       age_ticks > HALF_REPORT_WRAP_TICKS)
      oa_history_restart(history, now_ticks);
}

const struct oa_timed_report *
oa_history_next(const struct oa_history *history, uint64_t ticks)
{
   const struct oa_timed_report *next = first_after(history, ticks);
   return next == history_end(history) ? NULL : next;
}

enum oa_bridge
oa_history_bridge(const struct oa_history *history,
                  const struct oa_device *device, uint64_t from_ticks,
                  uint64_t to_ticks)
{
   const struct oa_timed_report *next = first_after(history, from_ticks);
   uint64_t reached_ticks = from_ticks;

   while (oa_ticks_wrap(to_ticks - reached_ticks) > device->safe_ticks) {
      if (next == history_end(history))
         return OA_BRIDGE_INCOMPLETE;
      if (oa_ticks_wrap(next->ticks - reached_ticks) > device->safe_ticks)
         return OA_BRIDGE_BROKEN;
      reached_ticks = next++->ticks;
   }
   return OA_BRIDGE_COMPLETE;
}

void
oa_history_accumulate(const struct oa_history *history,
                      const struct oa_device *device,
                      const struct oa_report *from, uint64_t from_ticks,
                      const struct oa_report *to, uint64_t to_ticks,
                      struct oa_totals *totals)
{
   const struct oa_timed_report *next = first_after(history, from_ticks);

   while (oa_ticks_wrap(to_ticks - from_ticks) > device->safe_ticks) {
      oa_report_accumulate(device->format, from, &next->report, totals);
      from = &next->report;
      from_ticks = next++->ticks;
   }
   oa_report_accumulate(device->format, from, to, totals);
}
