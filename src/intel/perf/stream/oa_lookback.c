/* SPDX-License-Identifier: MIT */

#include "oa_lookback.h"

#include "util/os_time.h"

#include "hw/oa_ticks.h"
#include "oa_unit.h"

/* Dropping old entries moves the rest, so it waits for a quarter too many. */
#define WITH_SLACK(limit) ((limit) + (limit) / 4)

static size_t
break_count(const struct oa_lookback *lookback)
{
   return util_dynarray_num_elements(&lookback->breaks, struct oa_break);
}

uint64_t
oa_lookback_era(const struct oa_unit *unit)
{
   return unit->lookback.first_era + break_count(&unit->lookback);
}

const struct oa_break *
oa_lookback_last_break(const struct oa_unit *unit)
{
   return break_count(&unit->lookback)
             ? util_dynarray_top_ptr(&unit->lookback.breaks, struct oa_break)
             : NULL;
}

static void
forget_breaks(struct oa_lookback *lookback, size_t count)
{
   struct oa_break *breaks = lookback->breaks.data;

   lookback->breaks.size -= count * sizeof(*breaks);
   lookback->first_era += count;
   if (lookback->breaks.size)
      memmove(breaks, breaks + count, lookback->breaks.size);
}

static void
add_break(struct oa_lookback *lookback, struct oa_break added)
{
   const struct oa_break *breaks = lookback->breaks.data;
   const size_t half = break_count(lookback) / 2;

   added.cpu_ns = os_time_get_nano();
   if (half && added.cpu_ns - breaks[half].cpu_ns > OA_LOOKBACK_NS)
      forget_breaks(lookback, half);

   struct oa_break *entry =
      util_dynarray_grow(&lookback->breaks, struct oa_break, 1);
   if (entry) {
      *entry = added;
   } else {
      /* A forgotten break counts against all that came before it. */
      forget_breaks(lookback, break_count(lookback));
      lookback->first_era++;
   }
}

static void
trim_history(struct oa_stream *stream, uint64_t now_ticks)
{
   struct oa_history *history = &stream->history;
   const struct oa_timed_report *reports = history->reports.data;
   const size_t count = history->reports.size / sizeof(*reports);
   const uint64_t horizon_ticks =
      oa_ticks_wrap(now_ticks - OA_LOOKBACK_REPORT_TICKS);

   if (oa_ticks_wrap(now_ticks - stream->read_ticks) > OA_LOOKBACK_REPORT_TICKS)
      util_dynarray_clear(&history->reports);
   else if (count && oa_ticks_wrap(now_ticks - reports[0].ticks) >
                        WITH_SLACK(OA_LOOKBACK_REPORT_TICKS))
      oa_history_forget_until(history, horizon_ticks);
   else if (count > WITH_SLACK(OA_STREAM_REPORTS))
      oa_history_forget_until(history,
                              reports[count - OA_STREAM_REPORTS - 1].ticks);
   history->horizon_ticks = horizon_ticks;
}

bool
oa_lookback_read(struct oa_unit *unit, uint64_t *now_ticks)
{
   if (!oa_kernel_read_ticks(&unit->kernel, now_ticks))
      return false;

   trim_history(&unit->stream, *now_ticks);
   if (oa_stream_read(&unit->stream, *now_ticks)) {
      const uint64_t from_ticks = *now_ticks;
      oa_kernel_read_ticks(&unit->kernel, now_ticks);
      add_break(&unit->lookback, (struct oa_break){.from_ticks = from_ticks,
                                                   .to_ticks = *now_ticks});
   }
   return true;
}

void
oa_lookback_tend(struct oa_unit *unit)
{
   uint64_t now_ticks;

   if (oa_kernel_read_ticks(&unit->kernel, &now_ticks) &&
       oa_stream_fill_percent(&unit->stream, now_ticks) >=
          OA_STREAM_TIDY_PERCENT)
      oa_lookback_read(unit, &now_ticks);
}

enum oa_status
oa_lookback_enter(struct oa_unit *unit, const struct oa_claim *wanted, int *set)
{
   bool holding = false;
   struct oa_claim claim = *wanted;
   claim.holding = &holding;

   simple_mtx_lock(&unit->lookback.entry_lock);
   const enum oa_status status = oa_unit_claim(unit, &claim, set);
   simple_mtx_unlock(&unit->lookback.entry_lock);
   return status;
}

static void
remember_stream(struct oa_unit *unit)
{
   struct oa_lookback *lookback = &unit->lookback;
   uint64_t now_ticks = unit->stream.read_ticks;

   oa_lookback_read(unit, &now_ticks);
   oa_history_finish(&lookback->closed_history);
   lookback->closed_history = unit->stream.history;
   lookback->closed_era = oa_lookback_era(unit);
   unit->stream.history = (struct oa_history){0};
   add_break(lookback, (struct oa_break){now_ticks, now_ticks, .closed = true});
}

void
oa_lookback_leave(struct oa_unit *unit)
{
   bool holding = true;

   simple_mtx_lock(&unit->lookback.entry_lock);
   simple_mtx_lock(&unit->lock);
   if (--unit->users == 0)
      remember_stream(unit);
   simple_mtx_unlock(&unit->lock);
   oa_unit_unhold(unit, NULL, &holding);
   simple_mtx_unlock(&unit->lookback.entry_lock);
}

/* Whether the unit counted all through the interval. *era becomes the last one
 * of the interval's stream.
 */
static bool
is_unbroken(const struct oa_unit *unit, const struct oa_interval *interval,
            uint64_t *era)
{
   const struct oa_lookback *lookback = &unit->lookback;
   const struct oa_break *breaks = lookback->breaks.data;
   const uint64_t begin_ticks = oa_snapshot_ticks(interval->begin, true);
   const uint64_t end_ticks = oa_snapshot_ticks(interval->end, true);

   if (*era < lookback->first_era || *era > oa_lookback_era(unit))
      return false;

   for (; *era < oa_lookback_era(unit); ++*era) {
      const struct oa_break *next = &breaks[*era - lookback->first_era];
      if (oa_ticks_between(end_ticks, next->from_ticks) >= 0) {
         if (next->closed)
            break;
      } else if (next->closed ||
                 oa_ticks_between(begin_ticks, next->to_ticks) >= 0) {
         return false;
      }
   }
   return true;
}

static enum oa_bridge
bridge(const struct oa_unit *unit, const struct oa_history *history,
       uint64_t read_ticks, const struct oa_interval *interval)
{
   const uint64_t begin_ticks = oa_snapshot_ticks(interval->begin, true);

   if (oa_ticks_wrap(read_ticks - begin_ticks) >
       WITH_SLACK(OA_LOOKBACK_REPORT_TICKS))
      return OA_BRIDGE_BROKEN;
   return oa_interval_bridge(&unit->device, history, interval);
}

enum oa_bridge
oa_lookback_add(struct oa_unit *unit, uint64_t era,
                const struct oa_interval *interval, struct oa_sum *sum)
{
   const struct oa_lookback *lookback = &unit->lookback;
   const struct oa_history *history = NULL;

   if (!is_unbroken(unit, interval, &era))
      return OA_BRIDGE_BROKEN;

   if (!oa_interval_is_long(&unit->device, interval)) {
      /* Its own two reports are enough. */
   } else if (era < oa_lookback_era(unit)) {
      history = &lookback->closed_history;
      if (era != lookback->closed_era ||
          bridge(unit, history, history->newest_ticks, interval) !=
             OA_BRIDGE_COMPLETE)
         return OA_BRIDGE_BROKEN;
   } else {
      /* A restart that this causes comes after the interval's end. */
      uint64_t now_ticks;
      if (!oa_lookback_read(unit, &now_ticks))
         return OA_BRIDGE_BROKEN;

      history = &unit->stream.history;
      const enum oa_bridge answer = bridge(unit, history, now_ticks, interval);
      const bool overdue =
         oa_ticks_between(oa_snapshot_ticks(interval->end, true), now_ticks) >
         OA_STREAM_DEADLINE_NS / OA_TICK_NS;
      if (answer != OA_BRIDGE_COMPLETE)
         return overdue ? OA_BRIDGE_BROKEN : answer;
   }

   oa_sum_add(sum, &unit->device, history, interval);
   return OA_BRIDGE_COMPLETE;
}
