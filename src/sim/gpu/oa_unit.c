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

void
oa_restart(void)
{
   oa.head = oa.written = 0;
   oa.overflowed = oa.report_lost = false;
   oa.next_report_ns = oa.period_ns ? gpu.now_ns + oa.period_ns : NEVER;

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

void
oa_trigger_report(enum reason reason)
{
   bool gen8 = sim.device->verx10 >= 80;

   if (!counters.enabled || oa.overflowed || options.mute ||
       (!gen8 && reason != REASON_TIMER))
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

   /* Haswell's first dword is undocumented, but the kernel needs it nonzero. */
   uint32_t flags = 1;
   if (gen8)
      flags =
         reason |
         (counters.context_id == INVALID_CONTEXT_ID ? 0 : CONTEXT_ID_VALID);

   uint32_t report[REPORT_DWORDS];
   counters_fill_report(report, flags);

   uint64_t slot = oa.written++ % oa.capacity;
   memcpy(oa.buffer + slot * oa.report_B, report, oa.report_B);
   oa.landing_ns[slot] = gpu.now_ns + options.report_delay_ns;
}

void
oa_switch_context(const struct hw_context *context, bool idle)
{
   if (idle)
      counters.context_id = INVALID_CONTEXT_ID;
   else if (context && context == counters.filter)
      counters.context_id = FILTERED_CONTEXT_ID;
   else
      counters.context_id = 1 + oa.next_tag++ % 3;

   oa_trigger_report(REASON_CONTEXT_SWITCH);
}

uint64_t
oa_next_event_ns(void)
{
   return counters.enabled ? oa.next_report_ns : NEVER;
}

void
oa_fire_events(uint64_t quiet_ns)
{
   if (oa_next_event_ns() > gpu.now_ns)
      return;

   /* Periods that write no report are skipped in one step, since a fast clock
    * has millions of them.
    */
   bool silent = oa.overflowed || options.mute ||
                 (options.foreign_stops_timer && !counters_are_counting());
   if (!silent)
      oa_trigger_report(REASON_TIMER);
   oa.next_report_ns = first_after(silent ? quiet_ns : gpu.now_ns,
                                   oa.next_report_ns, oa.period_ns);
}
