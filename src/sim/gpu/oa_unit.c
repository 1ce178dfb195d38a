/* SPDX-License-Identifier: MIT */

#include "gpu/oa_unit.h"
#include "common/clock.h"
#include "common/log.h"

struct oa oa;

void
oa_log_loss(const char *event)
{
   if (log_begin(event, gpu.now_ns)) {
      log_number("ticks", clock_ticks(gpu.now_ns));
      log_end();
   }
}

uint32_t
oa_context_valid_bit(void)
{
   return sim.device->verx10 >= 90 ? BIT(16) : BIT(25);
}

/* Returns the id by which the GPU's records of counter values identify
 * `context`, on a GPU whose work is scheduled by its GuC firmware. On such a
 * GPU a context keeps one id for its whole life, so the id is derived from the
 * context's serial number. Pass NULL for work of the kernel or of another
 * process.
 */
static uint32_t
guc_context_id(const struct hw_context *context)
{
   return (context ? 2 + (context->serial * 8 + context->slot) % 0xfff0 : 1)
          << 7;
}

uint32_t
oa_filtered_context_id(void)
{
   if (sim.device->flags & DEVICE_GUC)
      return guc_context_id(counters.filter);
   return sim.device->verx10 >= 110 ? 0x7fe << 5 : 0x1fffff;
}

uint64_t
oa_period_ns(void)
{
   return ticks_duration_ns(oa.period_ticks, device_timestamp_hz(sim.device));
}

/* Schedules the first tick of the counters' sampling timer that is later than
 * after_ns. The calculation is done in timestamp ticks, because the period is
 * not always a whole number of nanoseconds and rounding errors would add up.
 */
static void
schedule_timer(uint64_t after_ns)
{
   uint64_t rate_hz = device_timestamp_hz(sim.device);
   uint64_t ticks = first_after(ticks_in(after_ns, rate_hz),
                                oa.first_report_ticks, oa.period_ticks);
   oa.next_report_ns = ticks_duration_ns(ticks, rate_hz);
}

void
oa_schedule_desktop(uint64_t after_ns)
{
   oa.next_desktop_ns =
      options.desktop && sim.device->verx10 >= 80
         ? first_after(after_ns, 0, NS_PER_S / options.desktop)
         : NEVER;
}

void
oa_reset(void)
{
   if (options.reset_stops_oa && counters.configured) {
      counters.stopped_by_reset |= counters.enabled;
      counters.enabled = counters.oar_enabled = false;
      wiring_clear_mux(&counters.loaded);
   }
}

void
oa_restart(void)
{
   oa.head = oa.written = 0;
   oa.overflowed = oa.report_lost = false;
   oa.first_report_ticks =
      ticks_in(gpu.now_ns, device_timestamp_hz(sim.device)) + oa.period_ticks;
   oa.next_report_ns = NEVER;
   if (oa.period_ticks)
      schedule_timer(gpu.now_ns);

   oa_schedule_desktop(gpu.now_ns);

   if (!oa.ever_enabled)
      counters_rebase(oa.start_at_zero);
   else if (options.restart_zeroes)
      counters_rebase(true);
   oa.ever_enabled = true;
}

static bool
report_gets_lost(void)
{
   oa.reports_made++;
   return option_take(&options.lose_reports) ||
          (options.lose_every && oa.reports_made % options.lose_every == 0) ||
          (gpu.now_ns >= oa.lose_from_ns && gpu.now_ns < oa.lose_until_ns);
}

/* Returns the bits that give the GPU's clock frequency, in steps of 50/3 MHz,
 * in the first dword of a counter record (an OA report). The kernel turns this
 * feature on from Gen9. Bits 10:9 and 31:25 hold the frequency of the slices
 * (the groups of shader cores), and bits 8:0 that of the rest of the GPU. On
 * Gen12, bit 25 is left out, because that generation uses it to say why the
 * record was written.
 */
static uint32_t
clock_ratio_bits(void)
{
   uint32_t ratio = options.mhz * 3 / 50 % BIT(9);
   uint32_t all = ratio | ratio >> 7 << 9 | ratio << 25;

   if (sim.device->verx10 < 90)
      return 0;
   return sim.device->verx10 >= 120 ? all & ~BIT(25) : all;
}

void
oa_trigger_report(enum reason reason)
{
   bool gen8 = sim.device->verx10 >= 80;

   if (!counters.enabled || oa.overflowed || options.mute ||
       (!gen8 && reason != REASON_TIMER))
      return;
   /* The GPU can write a record of its counters whenever its clock frequency
    * changes, but from Gen9 the kernel turns that feature off.
    */
   if (reason == REASON_CLOCK_RATIO && sim.device->verx10 >= 90)
      return;

   if (report_gets_lost()) {
      oa.report_lost = true;
      oa_log_loss("report_lost");
      return;
   }
   if (oa.written - oa.head == oa.capacity) {
      oa.overflowed = true;
      oa_log_loss("overflow");
      return;
   }

   /* The first dword of a Haswell OA report is undocumented. It must not be 0,
    * because the kernel drops such reports as invalid.
    */
   uint32_t flags = 1;
   if (gen8)
      flags =
         reason | clock_ratio_bits() |
         (counters.context_id == INVALID_CONTEXT_ID ? 0
                                                    : oa_context_valid_bit());

   uint64_t raw[COUNTERS];
   uint32_t report[REPORT_DWORDS];
   counters_read(raw);
   counters_fill_report(report, flags, raw);

   uint64_t index = oa.written++ % oa.capacity;
   memcpy(oa.buffer + index * oa.report_B, report, oa.report_B);
   oa.landing_ns[index] = gpu.now_ns + options.report_delay_ns;
}

void
oa_switch_context(const struct hw_context *context, bool idle)
{
   if (idle)
      counters.context_id = INVALID_CONTEXT_ID;
   else if (context && context == counters.filter)
      counters.context_id = oa_filtered_context_id();
   else if (sim.device->flags & DEVICE_GUC)
      counters.context_id = guc_context_id(context);
   else
      counters.context_id = (1 + oa.next_tag++ % 3) << 5;

   oa_trigger_report(REASON_CONTEXT_SWITCH);
}

uint64_t
oa_next_event_ns(void)
{
   return counters.enabled ? MIN(oa.next_report_ns, oa.next_desktop_ns) : NEVER;
}

/* Imitates other programs using the GPU, for the simulator option `desktop`.
 * Every second call is a switch to another process's context, and the calls
 * between are switches back to idle. The GPU writes a record of its counters at
 * each switch.
 */
static void
switch_desktop_context(void)
{
   oa_switch_context(NULL, oa.desktop_switches++ % 2);
   counters.context_id = INVALID_CONTEXT_ID;
}

/* Makes the GPU write a record of its counters if one is due now, for a tick of
 * its sampling timer or for a context switch that the simulator option
 * `desktop` imitates.
 *
 * The caller guarantees that the GPU's state will not change before
 * steady_until_ns. If the GPU cannot write a record now (after its buffer has
 * overflowed, for example), it therefore cannot until then either, and all the
 * ticks or switches up to that time are skipped. With a fast simulated clock,
 * there would otherwise be millions of them that do nothing.
 */
void
oa_fire_events(uint64_t steady_until_ns)
{
   if (oa_next_event_ns() > gpu.now_ns)
      return;

   bool unable = oa.overflowed || options.mute;
   if (oa.next_report_ns <= gpu.now_ns) {
      bool silent =
         unable || (options.foreign_stops_timer && sim.device->verx10 == 75 &&
                    !counters_are_counting());
      if (!silent)
         oa_trigger_report(REASON_TIMER);
      schedule_timer(silent ? steady_until_ns : gpu.now_ns);
   }

   if (oa.next_desktop_ns <= gpu.now_ns) {
      bool silent = unable || gpu.job;
      if (!silent)
         switch_desktop_context();
      oa_schedule_desktop(silent ? steady_until_ns : gpu.now_ns);
   }
}
