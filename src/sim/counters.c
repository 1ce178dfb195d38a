/* SPDX-License-Identifier: MIT */

/* The counters as time passes. Work adds its counts evenly over its duration.
 */

#include "oa.h"

static bool
haswell_filtered(void)
{
   return oa.enabled && oa.filter && sim.device->verx10 == 75;
}

bool
oa_counts_now(void)
{
   return !haswell_filtered() || gpu.loaded_serial == oa.filter->serial;
}

static void
count_clocks(uint64_t duration_ns)
{
   uint64_t thousandths = duration_ns % 1000 * options.mhz + oa.clock_remainder;
   uint64_t clocks = duration_ns / 1000 * options.mhz + thousandths / 1000;
   oa.clock_remainder = thousandths % 1000;

   for (unsigned i = COUNTER_B; i < COUNTERS; i++) {
      if (wiring_is_clock(&oa.loaded, i))
         oa.totals[i] += clocks;
   }
}

static void
count_share(const uint64_t *whole, uint64_t *counted, uint64_t *totals,
            unsigned count, double share)
{
   for (unsigned i = 0; i < count; i++) {
      uint64_t due = share < 1 ? (uint64_t)(whole[i] * share) : whole[i];
      if (totals)
         totals[i] += due - counted[i];
      counted[i] = due;
   }
}

static void
count_until(uint64_t until_ns)
{
   struct work *work = &gpu.work;
   bool counting = oa_counts_now();

   if (counting &&
       (gpu.job || !haswell_filtered() || !options.idle_stops_clock))
      count_clocks(until_ns - gpu.now_ns);
   gpu.now_ns = until_ns;

   if (!work->running)
      return;

   double share = until_ns >= work->end_ns
                     ? 1
                     : (double)(until_ns - work->start_ns) /
                          (work->end_ns - work->start_ns);
   count_share(work->counts, work->counted, counting ? oa.totals : NULL,
               COUNTERS, share);
   count_share(work->statistics, work->statistics_counted,
               work->statistics_totals, STATISTICS, share);

   if (until_ns >= work->end_ns) {
      work->running = false;
      for (unsigned i = 0; i < work->post_sync_count; i++)
         post_sync_write(&work->post_syncs[i]);
      work->post_sync_count = 0;
   }
}

void
counters_advance(uint64_t until_ns)
{
   while (gpu.now_ns < until_ns) {
      uint64_t quiet_ns =
         gpu.work.running ? MIN(until_ns, gpu.work.end_ns) : until_ns;
      count_until(MAX(gpu.now_ns, MIN(quiet_ns, oa_next_event_ns())));
      oa_fire_events(quiet_ns);
   }
}

void
counters_rebase(bool to_zero)
{
   for (unsigned i = 0; i < COUNTERS; i++) {
      /* A clock needs a longer run-up to wrap inside a measurement. */
      uint64_t lead =
         wiring_is_clock(&oa.loaded, i) ? options.mhz * 5000 : 16 + 3 * i;
      oa.bias[i] = -oa.totals[i] - (to_zero ? 0 : lead);
   }
}

void
oa_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword)
{
   uint64_t raw[COUNTERS];
   for (unsigned i = 0; i < COUNTERS; i++)
      raw[i] = oa.totals[i] + oa.bias[i];

   report[0] = first_dword;
   report[1] = clock_ticks(gpu.now_ns);

   if (sim.device->verx10 >= 80) {
      report[2] = oa.context_id == INVALID_CONTEXT_ID ? 0 : oa.context_id;
      report[3] = raw[COUNTER_CLOCK];
      for (unsigned i = 0; i < 36; i++)
         report[4 + i] = raw[COUNTER_A + i];
      for (unsigned i = 0; i < 32; i++)
         ((uint8_t *)&report[40])[i] = raw[COUNTER_A + i] >> 32;
   } else {
      report[2] = 0;
      for (unsigned i = 0; i < 45; i++)
         report[3 + i] = raw[COUNTER_A + i];
   }

   for (unsigned i = 0; i < 16; i++)
      report[48 + i] = raw[COUNTER_B + i];
}

void
counters_log(const uint64_t *counters, const uint64_t *statistics)
{
   static const char *const names[STATISTICS] = {
      "hs_invocations", "ds_invocations", "ia_vertices",   "ia_primitives",
      "vs_invocations", "gs_invocations", "gs_primitives", "cl_invocations",
      "cl_primitives",  "ps_invocations", "ps_depth",      "cs_invocations",
      "so_written",     "so_needed",
   };

   log_number("batch", gpu.job->serial);
   log_number("ctx", gpu.job->context ? gpu.job->context->serial : 0);
   log_number("clock", counters[COUNTER_CLOCK]);

   if (sim.device->chipset) {
      log_text("uuid", oa.open ? oa.loaded.uuid : NULL);
      log_text("set", oa.open ? oa.loaded.name : NULL);
      log_flag("counting", oa_counts_now());
      log_numbers("a", counters + COUNTER_A,
                  sim.device->verx10 >= 80 ? 36 : 45);
      log_numbers("b", counters + COUNTER_B, 8);
      log_numbers("c", counters + COUNTER_C, 8);
      log_numbers("perfcnt", counters + COUNTER_PERFCNT, 2);
   }

   for (unsigned i = 0; i < STATISTICS; i++) {
      log_json("%s\"%s\":%llu", i ? "," : ",\"stats\":{", names[i],
               (unsigned long long)statistics[i]);
   }
   log_json("}");
}

bool
counters_log_totals(const char *event)
{
   if (!log_begin(event, gpu.now_ns))
      return false;

   log_number("ticks", clock_ticks(gpu.now_ns));
   counters_log(oa.totals, statistics_image()->statistics);
   return true;
}
