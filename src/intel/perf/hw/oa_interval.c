/* SPDX-License-Identifier: MIT */

#include "oa_interval.h"

#include "oa_ticks.h"

/* We detect a preemption by the ticks that CTX_TIMESTAMP misses, but on Gen11
 * we know that clock's rate only roughly. If the resulting error over a
 * measurement exceeds this many ticks, it could hide a preemption.
 */
#define MAX_UNCERTAINTY_TICKS (4 * OA_CLOCK_SLACK_TICKS)

/* How far CTX_TIMESTAMP may get ahead of TIMESTAMP, since it may keep running
 * while the context is saved and restored. A larger lead means that its value
 * is corrupt.
 */
#define CLOCK_LEAD_TICKS 20000

void
oa_interval_drop_lost_inputs(struct oa_interval *interval,
                             const struct oa_outcome *outcome)
{
   interval->inputs = oa_outcome_inputs(outcome);
   interval->wanted.report &= !(outcome->lost & OA_INPUT_SET);
   interval->wanted.global_counters &= !(outcome->lost & OA_INPUT_B_C);
}

uint64_t
oa_interval_begin_ticks(const struct oa_interval *interval)
{
   return oa_snapshot_ticks(interval->begin, interval->wanted.report);
}

uint64_t
oa_interval_ticks(const struct oa_interval *interval)
{
   return oa_ticks_wrap(
      oa_snapshot_ticks(interval->end, interval->wanted.report) -
      oa_interval_begin_ticks(interval));
}

uint64_t
oa_interval_own_ticks(const struct oa_interval *interval)
{
   return interval->residency == OA_SWITCHED ? interval->own_ticks
                                             : oa_interval_ticks(interval);
}

bool
oa_interval_is_long(const struct oa_device *device,
                    const struct oa_interval *interval)
{
   return interval->wanted.report &&
          (int64_t)oa_interval_own_ticks(interval) >
             oa_device_safe_ticks(device, interval->inputs);
}

bool
oa_interval_needs_cutting(const struct oa_device *device,
                          const struct oa_interval *interval)
{
   return interval->wanted.report &&
          (interval->residency == OA_SWITCHED ||
           interval->residency == OA_MAY_HAVE_SWITCHED) &&
          oa_generation_cuts_at_switches(device->generation);
}

bool
oa_interval_needs_stream(const struct oa_device *device,
                         const struct oa_interval *interval)
{
   return oa_interval_needs_cutting(device, interval) ||
          oa_interval_is_long(device, interval);
}

bool
oa_interval_find_residency(struct oa_interval *interval,
                           struct oa_clock_rate rate)
{
   const struct oa_snapshot *begin = interval->begin, *end = interval->end;
   const struct oa_clocks from = oa_snapshot_clocks(begin, OA_CLOCKS_LEADING);
   const struct oa_clocks to = oa_snapshot_clocks(end, OA_CLOCKS_TRAILING);
   const uint64_t wall_ticks =
      oa_ticks_wrap(oa_ticks_near(to.wall, oa_snapshot_ticks(end, false)) -
                    oa_ticks_near(from.wall, oa_snapshot_ticks(begin, false)));

   if (!rate.wall_ticks)
      return false;

   /* Work out lag_ticks: how far the context's own clock (CTX_TIMESTAMP) fell
    * behind the GPU's always-running ("wall") clock, in ticks of the context's
    * clock. That clock stops during a preemption, so a lag means that the
    * context was preempted.
    */
   const int64_t expected_ticks =
      oa_scale(wall_ticks, rate.context_ticks, rate.wall_ticks);
   const int64_t uncertainty_ticks =
      oa_scale(wall_ticks, rate.error_ticks, rate.wall_ticks);
   const bool may_have_wrapped =
      expected_ticks + uncertainty_ticks + CLOCK_LEAD_TICKS > UINT32_MAX;
   const int64_t full_lag_ticks =
      expected_ticks - (uint32_t)(to.context - from.context);
   const int64_t lag_ticks =
      may_have_wrapped ? (int32_t)full_lag_ticks : full_lag_ticks;

   const bool switched = lag_ticks > OA_CLOCK_SLACK_TICKS + uncertainty_ticks;
   if (lag_ticks < -CLOCK_LEAD_TICKS - uncertainty_ticks ||
       (switched && may_have_wrapped))
      return false;
   if (!switched && lag_ticks <= OA_CLOCK_SLACK_TICKS &&
       uncertainty_ticks <= MAX_UNCERTAINTY_TICKS)
      return true;

   /* Work out how long the context ran between the interval's begin and end
    * timestamps. At each end, the GPU reads the context's clock twice: before
    * it stores the timestamp and counters ("leading"), and after ("trailing").
    * So far we have used the trailing reading for the end, so subtract the time
    * between the end's two readings. That leaves the time between the two
    * leading readings, each of which comes equally long before its timestamp.
    */
   const int64_t own_ticks =
      expected_ticks - lag_ticks -
      (int32_t)(to.context -
                oa_snapshot_clocks(end, OA_CLOCKS_LEADING).context);
   interval->residency = switched ? OA_SWITCHED : OA_MAY_HAVE_SWITCHED;
   interval->own_ticks =
      oa_scale(MAX2(own_ticks, 0), rate.wall_ticks, rate.context_ticks);
   interval->own_error_ticks =
      oa_scale(OA_CLOCK_SLACK_TICKS + uncertainty_ticks, rate.wall_ticks,
               rate.context_ticks);
   return true;
}

static bool
are_zero(const uint32_t *dwords, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (dwords[i])
         return false;
   }
   return true;
}

/* Returns whether Gen12's per-context counter unit was off at the end of an
 * interval of GPU work. We infer that from its main bank of counters (the A
 * counters) being all zero. The values at the interval's start are not tested,
 * because a unit that was just switched on really starts from zeros.
 *
 * In two cases zeros are normal, and the result is false. One is a compute
 * batch. The other is an interval without any commands, if the unit's cycle
 * counter is not 0. In an interval with commands we ignore the cycle counter,
 * since it may run even while the unit is off.
 *
 * If the result is true, the caller should also distrust Gen12's other counter
 * unit, the one for the whole GPU, since a GPU reset may have stopped both.
 */
bool
oa_interval_has_blank_report(const struct oa_device *device,
                             const struct oa_interval *interval)
{
   const struct oa_report_format *format = device->format;
   const uint32_t *end = interval->end->report->dw;

   return device->generation->reports_per_context &&
          !interval->in_compute_slot &&
          !(interval->is_empty && end[format->clock_dw]) &&
          are_zero(&end[format->a_dw], format->a_count);
}

enum oa_global_unit
oa_interval_global_unit(const struct oa_interval *interval)
{
   const uint32_t *from = oa_snapshot_global_counters(interval->begin);
   const uint32_t *to = oa_snapshot_global_counters(interval->end);

   if (are_zero(to, OA_GLOBAL_COUNTERS))
      return OA_GLOBAL_UNIT_READ_ZERO;

   /* from[0] and to[0] are the unit's count of GPU cycles at the interval's
    * begin and end. If they are equal, the unit was off. The exception is a
    * count of 0: no other driver is known to read that register, so for all we
    * know it always reads as 0, even while the unit runs.
    */
   return from[0] && from[0] == to[0] ? OA_GLOBAL_UNIT_STOOD_STILL
                                      : OA_GLOBAL_UNIT_RAN;
}
