/* SPDX-License-Identifier: MIT */

#include "oa_preemption.h"

#include <errno.h>
#include <math.h>

#include "util/os_time.h"

#include "i915/oa_own_batch.h"

/* How long to wait for the batch that measures the rate of CTX_TIMESTAMP. This
 * is enough even when it has to share a busy GPU.
 */
#define CALIBRATION_DEADLINE_NS (ONE_SECOND_IN_NS / 2)

/* After this many failed attempts to measure the rate of CTX_TIMESTAMP, we
 * assume that the register is unusable on this GPU, and stop trying.
 */
#define MAX_FAILED_CALIBRATIONS 3

/* Two readings of the GPU's frequency count as equal if they differ by at most
 * this fraction.
 */
#define FREQUENCY_TOLERANCE 0.005

/* A measurement that lasts fewer timestamp ticks than this is too short to give
 * the GPU's frequency with a relative error below FREQUENCY_TOLERANCE.
 */
#define FREQUENCY_SPAN_TICKS 400

void
oa_preemption_init(struct oa_preemption *preemption,
                   const struct oa_kernel *kernel,
                   const struct oa_device *device)
{
   *preemption = (struct oa_preemption){kernel, device};
   simple_mtx_init(&preemption->lock, mtx_plain);
}

enum oa_status
oa_preemption_prepare(struct oa_preemption *preemption, unsigned inputs)
{
   struct oa_clocks readings[OA_CLOCK_READINGS];
   int error = 0;

   if (!inputs || !preemption->device->generation->has_own_context_clock_rate)
      return OA_STATUS_EXACT;

   simple_mtx_lock(&preemption->lock);
   if (!preemption->rate.wall_ticks &&
       preemption->failed_calibrations < MAX_FAILED_CALIBRATIONS) {
      error =
         oa_read_clocks(preemption->kernel, preemption->device,
                        os_time_get_nano() + CALIBRATION_DEADLINE_NS, readings);
      if (!error)
         preemption->rate = oa_clock_rate_fit(readings);
      preemption->failed_calibrations +=
         !preemption->rate.wall_ticks && error != ENOMEM && error != ETIME;
   }
   simple_mtx_unlock(&preemption->lock);
   return error == ENOMEM ? OA_STATUS_NO_MEMORY : OA_STATUS_EXACT;
}

static struct oa_clock_rate
context_clock_rate(struct oa_preemption *preemption)
{
   if (!preemption->device->generation->has_own_context_clock_rate)
      return OA_SAME_CLOCK_RATE;

   simple_mtx_lock(&preemption->lock);
   const struct oa_clock_rate rate = preemption->rate;
   simple_mtx_unlock(&preemption->lock);
   return rate;
}

/* Returns the GPU's frequency, assuming that the clock cycles between the
 * interval's two reports were counted over "ticks" timestamp ticks.
 */
static double
frequency_hz(const struct oa_device *device, const struct oa_interval *interval,
             uint64_t ticks)
{
   const unsigned dw = device->format->clock_dw;
   const uint32_t clocks =
      interval->end->report->dw[dw] - interval->begin->report->dw[dw];

   return (double)clocks * device->metrics.variables.timestamp_hz / ticks;
}

static bool
is_near(double hz, double reading_hz, double tolerance)
{
   return fabs(hz - reading_hz) <= tolerance * reading_hz;
}

/* Tries to find out whether the cycle counter in Gen12's reports stops while
 * its context is preempted, which no documentation says. We divide its count by
 * the time that the context really ran. If the counter stops, that gives the
 * GPU's frequency. If it runs on, the result is too high, because it includes
 * the cycles of other contexts.
 */
static void
observe_report_clock(struct oa_preemption *preemption,
                     const struct oa_interval *interval)
{
   const struct oa_device *device = preemption->device;
   const uint64_t ticks = oa_interval_ticks(interval);
   const uint64_t own_ticks = oa_interval_own_ticks(interval);

   if (!own_ticks || own_ticks > device->clock_safe_ticks ||
       oa_interval_has_blank_report(device, interval))
      return;

   const double hz = frequency_hz(device, interval, own_ticks);
   if (interval->residency == OA_STAYED) {
      if (ticks >= FREQUENCY_SPAN_TICKS)
         preemption->unswitched_hz = hz;
      return;
   }

   const double tolerance =
      FREQUENCY_TOLERANCE + (double)OA_CLOCK_SLACK_TICKS / own_ticks;
   if (ticks < (1 + 3 * tolerance) * own_ticks)
      return;

   if (hz > (1 + 2 * tolerance) * device->top_gpu_hz)
      preemption->report_clock = OA_REPORT_CLOCK_RUNS_ON;
   else if (is_near(hz, preemption->unswitched_hz, tolerance) ||
            is_near(
               hz,
               oa_kernel_frequency_hz(preemption->kernel, "gt_act_freq_mhz"),
               tolerance))
      preemption->report_clock = OA_REPORT_CLOCK_STOPS;
}

static bool
report_clock_stops(struct oa_preemption *preemption,
                   const struct oa_interval *interval)
{
   simple_mtx_lock(&preemption->lock);
   if (preemption->report_clock == OA_REPORT_CLOCK_UNKNOWN)
      observe_report_clock(preemption, interval);
   const bool stops = preemption->report_clock == OA_REPORT_CLOCK_STOPS;
   simple_mtx_unlock(&preemption->lock);
   return stops;
}

void
oa_preemption_check(struct oa_preemption *preemption,
                    struct oa_interval *interval, struct oa_outcome *outcome)
{
   const struct oa_device *device = preemption->device;
   const unsigned shared = oa_generation_shared_inputs(device->generation);

   if (!interval->wanted.clocks)
      return;
   if (!oa_interval_find_residency(interval, context_clock_rate(preemption))) {
      oa_outcome_lose(outcome, OA_STATUS_PREEMPTED, shared);
      oa_interval_drop_lost_inputs(interval, outcome);
      return;
   }

   unsigned lost = 0;
   if (device->generation->reports_per_context) {
      const bool keeps_clock = interval->wanted.report &&
                               !interval->in_compute_slot &&
                               (interval->inputs & OA_INPUT_CLOCK) &&
                               report_clock_stops(preemption, interval);
      lost = OA_INPUT_B_C | (keeps_clock ? 0 : OA_INPUT_CLOCK);
   } else if (interval->wanted.register_mask &
              (oa_device_register_bit(device, OA_PERFCNT1_REGISTER) |
               oa_device_register_bit(device, OA_PERFCNT2_REGISTER))) {
      lost = OA_INPUT_PERFCNT;
   }
   if (interval->residency == OA_SWITCHED) {
      oa_outcome_lose(outcome, OA_STATUS_PREEMPTED, lost);
      oa_interval_drop_lost_inputs(interval, outcome);
   }
}

void
oa_preemption_learn(struct oa_preemption *preemption,
                    const struct oa_interval *interval)
{
   if (interval->residency != OA_UNDISTURBED ||
       !preemption->device->generation->has_own_context_clock_rate ||
       oa_interval_ticks(interval) > INT32_MAX)
      return;

   simple_mtx_lock(&preemption->lock);
   oa_clock_rate_refine(&preemption->rate,
                        oa_snapshot_clocks(interval->begin, OA_CLOCKS_LEADING),
                        oa_snapshot_clocks(interval->end, OA_CLOCKS_LEADING));
   simple_mtx_unlock(&preemption->lock);
}
