/* SPDX-License-Identifier: MIT */

#include "oa_interval.h"

#include "oa_ticks.h"

/* How far a reading of the context's clock may be off. A switch away and back
 * is taken to last longer.
 */
#define CLOCK_SLACK_TICKS 11

/* The context's clock may run on while the context is saved and restored. Past
 * this, its rate is not the one that we reckon with.
 */
#define CLOCK_LEAD_TICKS 20000

void
oa_interval_narrow(struct oa_interval *interval,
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

bool
oa_interval_is_long(const struct oa_device *device,
                    const struct oa_interval *interval)
{
   return interval->wanted.report &&
          (oa_device_wrapping_inputs(device, oa_interval_ticks(interval)) &
           interval->inputs);
}

/* By how many of its ticks the context's clock fell behind the wall's. */
static int32_t
clock_lag(const struct oa_device *device, uint64_t context_hz,
          const struct oa_snapshot *begin, enum oa_clocks_place begin_place,
          const struct oa_snapshot *end, enum oa_clocks_place end_place)
{
   const uint64_t wall_hz = device->metrics.variables.timestamp_hz;
   const struct oa_clocks from = oa_snapshot_clocks(begin, begin_place);
   const struct oa_clocks to = oa_snapshot_clocks(end, end_place);
   const uint64_t wall_ticks =
      oa_ticks_wrap(oa_ticks_near(to.wall, oa_snapshot_ticks(end, false)) -
                    oa_ticks_near(from.wall, oa_snapshot_ticks(begin, false)));

   return (uint32_t)oa_scale(wall_ticks, context_hz, wall_hz) -
          (to.context - from.context);
}

/* A switch can only make the clock seem slower. These readings have the
 * context's clock on the inside, so slow stores cannot make it seem faster.
 */
static bool
shows_faster_clock(const struct oa_device *device,
                   const struct oa_interval *interval, uint64_t context_hz)
{
   const struct oa_snapshot *begin = interval->begin;

   /* In a longer interval, a lag could wrap and pass for a lead. */
   const bool has_inside = begin->values != interval->end->values &&
                           oa_interval_ticks(interval) < INT32_MAX / 2;

   return (begin->layout.calibration &&
           clock_lag(device, context_hz, begin, OA_CLOCKS_CALIBRATION, begin,
                     OA_CLOCKS_LEADING) < -CLOCK_SLACK_TICKS) ||
          (has_inside &&
           clock_lag(device, context_hz, begin, OA_CLOCKS_TRAILING,
                     interval->end, OA_CLOCKS_LEADING) < -CLOCK_SLACK_TICKS);
}

/* The slowest of the rates in question that the intervals so far allow, or 0 if
 * they have ruled out all.
 */
static uint64_t
context_clock_hz(const struct oa_device *device,
                 const struct oa_interval *interval, unsigned *ruled_out)
{
   const struct oa_generation *generation = device->generation;
   const uint64_t wall_hz = device->metrics.variables.timestamp_hz;
   const uint64_t rates_hz[] = {
      generation->slow_context_hz,
      generation->fast_context_hz,
      MAX2(generation->fast_context_hz, wall_hz),
   };

   if (!generation->fast_context_hz)
      return wall_hz;

   while (*ruled_out < ARRAY_SIZE(rates_hz) &&
          shows_faster_clock(device, interval, rates_hz[*ruled_out]))
      ++*ruled_out;
   return *ruled_out < ARRAY_SIZE(rates_hz) ? rates_hz[*ruled_out] : 0;
}

void
oa_interval_calibrate(const struct oa_device *device,
                      const struct oa_snapshot *snapshot,
                      unsigned *rates_ruled_out)
{
   const struct oa_interval alone = {.begin = snapshot, .end = snapshot};
   context_clock_hz(device, &alone, rates_ruled_out);
}

void
oa_interval_check_switch(const struct oa_device *device,
                         const struct oa_interval *interval,
                         unsigned *rates_ruled_out, struct oa_outcome *outcome)
{
   if (!interval->wanted.clocks)
      return;

   const uint64_t context_hz =
      context_clock_hz(device, interval, rates_ruled_out);
   const int32_t lag =
      clock_lag(device, context_hz, interval->begin, OA_CLOCKS_LEADING,
                interval->end, OA_CLOCKS_TRAILING);
   if (!context_hz || lag > CLOCK_SLACK_TICKS || lag < -CLOCK_LEAD_TICKS)
      oa_outcome_lose(outcome, OA_STATUS_PREEMPTED,
                      oa_generation_shared_inputs(device->generation));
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

/* A unit that was just turned on starts from zeros, so only the end tells. In
 * the compute slot zeros are normal. Elsewhere they cast doubt on the global
 * unit too, which a reset may have stopped with the other.
 */
bool
oa_interval_has_blank_report(const struct oa_device *device,
                             const struct oa_interval *interval)
{
   const struct oa_report_format *format = device->format;
   const uint32_t *end = interval->end->report->dw;

   return device->generation->reports_per_context &&
          !interval->in_compute_slot && !end[format->clock_dw] &&
          are_zero(&end[format->a_dw], format->a_count);
}

enum oa_global_unit
oa_interval_global_unit(const struct oa_interval *interval)
{
   const uint32_t *from = oa_snapshot_global_counters(interval->begin);
   const uint32_t *to = oa_snapshot_global_counters(interval->end);

   if (are_zero(to, OA_GLOBAL_COUNTERS))
      return OA_GLOBAL_UNIT_READ_ZERO;

   /* No driver is known to read the clock, so a 0 there proves nothing. */
   return from[0] && from[0] == to[0] ? OA_GLOBAL_UNIT_STOOD_STILL
                                      : OA_GLOBAL_UNIT_RAN;
}
