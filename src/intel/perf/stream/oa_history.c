/* SPDX-License-Identifier: MIT */

#include "oa_history.h"

#include "hw/oa_sum.h"

#define HALF_REPORT_WRAP_TICKS (INT64_C(1) << 31)

static unsigned
report_count(const struct oa_history *history)
{
   return util_dynarray_num_elements(&history->reports, struct oa_timed_report);
}

/* Returns the index of the first report later than "ticks". */
static unsigned
first_after(const struct oa_history *history, int64_t ticks)
{
   const struct oa_timed_report *reports = history->reports.data;
   unsigned low = 0, high = report_count(history);

   while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (reports[middle].ticks > ticks)
         high = middle;
      else
         low = middle + 1;
   }
   return low;
}

static bool
has_report_after(const struct oa_history *history, int64_t ticks)
{
   return report_count(history) &&
          (util_dynarray_top_ptr(&history->reports, struct oa_timed_report))
                ->ticks > ticks;
}

/* Removes the first size_B bytes of the array, and returns true. Doing so means
 * moving all the remaining bytes. To keep that cost low, the function does
 * nothing and returns false if size_B is less than a fifth of the array's size.
 */
static bool
drop_front(struct util_dynarray *array, size_t size_B)
{
   if (5 * size_B < array->size)
      return false;

   array->size -= size_B;
   if (array->size)
      memmove(array->data, (uint8_t *)array->data + size_B, array->size);
   else
      util_dynarray_fini(array);
   return true;
}

void
oa_history_finish(struct oa_history *history)
{
   util_dynarray_fini(&history->reports);
   util_dynarray_fini(&history->discontinuities);
}

void
oa_history_resume(struct oa_history *history, int64_t now_ticks)
{
   history->newest_ticks =
      MAX2(history->newest_ticks, now_ticks - HALF_REPORT_WRAP_TICKS);
}

bool
oa_history_add_report(struct oa_history *history,
                      const struct oa_report *report, int64_t spacing_ticks)
{
   /* The first dword says why the report was written, and the hardware never
    * leaves it 0. A report with 0 there is invalid, so we ignore it.
    */
   if (report->dw[OA_REPORT_ID_DW] == 0)
      return true;

   history->has_unchecked = true;
   history->newest_ticks += (uint32_t)(report->dw[OA_REPORT_TIMESTAMP_DW] -
                                       (uint32_t)history->newest_ticks);
   if (history->newest_ticks <= history->unwanted_ticks) {
      history->dropped_ticks = history->newest_ticks;
      return true;
   }
   if (has_report_after(history, history->newest_ticks - spacing_ticks))
      return false;

   struct oa_timed_report *entry =
      util_dynarray_grow(&history->reports, struct oa_timed_report, 1);
   if (entry)
      *entry = (struct oa_timed_report){history->newest_ticks, *report,
                                        history->missing_ticks};
   else
      oa_history_note_loss(history, history->newest_ticks);
   return true;
}

void
oa_history_note_loss(struct oa_history *history, int64_t ticks)
{
   history->missing_ticks = MAX2(history->missing_ticks, ticks);
}

void
oa_history_check_dates(struct oa_history *history, int64_t now_ticks)
{
   const struct oa_timed_report *reports = history->reports.data;
   const unsigned checked = history->checked_count;

   if (llabs(now_ticks - history->newest_ticks) > HALF_REPORT_WRAP_TICKS) {
      history->reports.size = checked * sizeof(*reports);
      history->newest_ticks = checked ? reports[checked - 1].ticks : 0;
      oa_history_resume(history, now_ticks);
      if (history->has_unchecked)
         oa_history_note_loss(history, now_ticks);
   }
   history->has_unchecked = false;
   history->checked_count = report_count(history);
}

void
oa_history_add_discontinuity(struct oa_history *history,
                             struct oa_discontinuity discontinuity)
{
   struct oa_discontinuity *entry =
      util_dynarray_grow(&history->discontinuities, struct oa_discontinuity, 1);
   if (entry)
      *entry = discontinuity;
   else
      history->forgotten_ticks = discontinuity.to_ticks;
}

void
oa_history_forget_reports(struct oa_history *history, int64_t ticks,
                          unsigned max_count)
{
   const unsigned count = report_count(history);
   const unsigned dropped =
      MAX2(first_after(history, ticks), count - MIN2(count, max_count));

   history->unwanted_ticks = ticks;
   if (dropped == 0)
      return;

   const struct oa_timed_report *reports = history->reports.data;
   const int64_t dropped_ticks = reports[dropped - 1].ticks;
   if (drop_front(&history->reports, dropped * sizeof(*reports))) {
      history->checked_count -= MIN2(history->checked_count, dropped);
      history->dropped_ticks = MAX2(history->dropped_ticks, dropped_ticks);
   }
}

void
oa_history_forget_discontinuities(struct oa_history *history, int64_t ticks)
{
   int64_t forgotten_ticks = history->forgotten_ticks;
   size_t dropped_B = 0;

   util_dynarray_foreach(&history->discontinuities, struct oa_discontinuity,
                         each) {
      if (each->to_ticks >= ticks)
         break;
      forgotten_ticks = MAX2(forgotten_ticks, each->to_ticks);
      dropped_B += sizeof(*each);
   }
   if (drop_front(&history->discontinuities, dropped_B))
      history->forgotten_ticks = forgotten_ticks;
}

const struct oa_timed_report *
oa_history_next(const struct oa_history *history, int64_t ticks)
{
   const unsigned next = first_after(history, ticks);

   if (next == report_count(history))
      return NULL;
   return util_dynarray_element(&history->reports, struct oa_timed_report,
                                next);
}

const struct oa_timed_report *
oa_history_range(const struct oa_history *history, int64_t from_ticks,
                 int64_t to_ticks, unsigned *count)
{
   *count =
      first_after(history, to_ticks) - first_after(history, from_ticks - 1);
   return oa_history_next(history, from_ticks - 1);
}

bool
oa_history_may_lack_reports(const struct oa_history *history,
                            int64_t from_ticks, int64_t to_ticks)
{
   const struct oa_timed_report *later = oa_history_next(history, to_ticks);

   return history->dropped_ticks > from_ticks ||
          (later ? later->missing_ticks : history->missing_ticks) > from_ticks;
}

bool
oa_history_is_continuous(const struct oa_history *history, int64_t set_ticks,
                         int64_t from_ticks, int64_t to_ticks)
{
   util_dynarray_foreach_reverse(&history->discontinuities,
                                 struct oa_discontinuity, each)
   {
      if (each->to_ticks < set_ticks)
         break;
      if (each->from_ticks < to_ticks &&
          (each->set_may_change || each->to_ticks >= from_ticks))
         return false;
   }
   return history->forgotten_ticks <= set_ticks;
}

enum oa_coverage
oa_history_add_steps(const struct oa_history *history,
                     const struct oa_device *device, unsigned inputs,
                     const struct oa_timed_report *from,
                     const struct oa_timed_report *to, struct oa_totals *totals)
{
   const struct oa_timed_report *reports = history->reports.data;
   const int64_t safe_ticks = oa_device_safe_ticks(device, inputs);
   const unsigned first = first_after(history, from->ticks);
   unsigned end = first;

   for (int64_t reached_ticks = from->ticks;
        to->ticks - reached_ticks > safe_ticks;
        reached_ticks = reports[end++].ticks) {
      if (end == report_count(history))
         return OA_COVERAGE_PENDING;
      if (reports[end].ticks - reached_ticks > safe_ticks)
         return OA_COVERAGE_LOST;
   }

   for (unsigned i = first; i < end; from = &reports[i++])
      oa_add_report_step(totals, device->format, &from->report,
                         &reports[i].report);
   oa_add_report_step(totals, device->format, &from->report, &to->report);
   return OA_COVERAGE_COMPLETE;
}
