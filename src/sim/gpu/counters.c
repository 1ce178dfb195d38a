/* SPDX-License-Identifier: MIT */

/* The simulated performance counters. What a draw adds to them is spread evenly
 * over the draw's duration, so a reading in the middle of a draw includes only
 * part of that draw.
 */

#include "gpu/counters.h"
#include "common/clock.h"
#include "common/log.h"

struct counters counters;

static bool
haswell_filtered(void)
{
   return counters.enabled && counters.filter && sim.device->verx10 == 75;
}

bool
counters_are_counting(void)
{
   if (sim.device->verx10 >= 120)
      return counters.enabled && counters.periodic;
   return !haswell_filtered() ||
          gpu.loaded_id == hw_context_id(counters.filter);
}

/* Adds `count` to element `counter` of two arrays of performance counters:
 * `totals`, which covers the whole GPU, and `own`, which covers only the
 * running context. Either array may be NULL, and is then skipped.
 */
static void
add(uint64_t *totals, uint64_t *own, unsigned counter, uint64_t count)
{
   if (totals)
      totals[counter] += count;
   if (own)
      own[counter] += count;
}

static void
count_clocks(uint64_t duration_ns, uint64_t *totals, uint64_t *own)
{
   uint64_t thousandths =
      duration_ns % 1000 * options.mhz + counters.clock_remainder;
   uint64_t clocks = duration_ns / 1000 * options.mhz + thousandths / 1000;
   counters.clock_remainder = thousandths % 1000;
   counters.wall_clocks += clocks;

   for (unsigned i = COUNTER_B; i < COUNTERS; i++) {
      if (wiring_is_clock(&counters.loaded, i))
         add(totals, own, i, clocks);
   }
}

/* Adds a running draw's counts to the counters in step with its progress.
 * `whole` has what the complete draw adds to each of `count` counters, and
 * `share` (0 to 1) is the fraction of the draw that is done. `counted` has what
 * earlier calls have added, and is updated. The difference is added to
 * `totals`, the overall counters, and to `own`, those of the running context
 * alone. Either of those two may be NULL.
 */
static void
count_share(const uint64_t *whole, uint64_t *counted, uint64_t *totals,
            uint64_t *own, unsigned count, double share)
{
   for (unsigned i = 0; i < count; i++) {
      uint64_t due = share < 1 ? (uint64_t)(whole[i] * share) : whole[i];
      add(totals, own, i, due - counted[i]);
      counted[i] = due;
   }
}

void
counters_count_until(uint64_t until_ns)
{
   struct work *work = &gpu.work;
   struct hw_context *context = gpu.job ? gpu.job->context : NULL;
   uint64_t *totals = counters_are_counting() ? counters.totals : NULL;
   uint64_t *own = context ? context->totals : NULL;
   bool clock_stops =
      !gpu.job && haswell_filtered() && options.idle_stops_clock;

   count_clocks(until_ns - gpu.now_ns, clock_stops ? NULL : totals, own);
   if (context)
      context->run_ns += until_ns - gpu.now_ns;
   gpu.now_ns = until_ns;

   if (!work->running)
      return;

   double share = until_ns >= work->end_ns
                     ? 1
                     : (double)(until_ns - work->start_ns) /
                          (work->end_ns - work->start_ns);
   count_share(work->counts, work->counted, totals, own, COUNTERS, share);
   count_share(work->statistics, work->statistics_counted,
               work->statistics_totals, NULL, STATISTICS, share);
}

static void
rebase(uint64_t *bias, const uint64_t *totals, bool to_zero)
{
   for (unsigned i = 0; i < COUNTERS; i++) {
      /* `lead` is how far below its overflow the counter starts. The aim is
       * that it overflows during a test's measurement. A few counts are right
       * for a counter that only work moves. A counter of clock cycles also runs
       * while the GPU is idle, and would use up so few before the measurement
       * began, so it gets 5 ms worth of cycles.
       */
      uint64_t lead =
         wiring_is_clock(&counters.loaded, i) ? options.mhz * 5000 : 16 + 3 * i;
      bias[i] = -totals[i] - (to_zero ? 0 : lead);
   }
}

void
counters_rebase(bool to_zero)
{
   rebase(counters.bias, counters.totals, to_zero);
}

void
counters_start_oar(bool at_zero)
{
   counters.oar_enabled = true;
   rebase(counters.oar_bias, counters.filter->totals, at_zero);
}

bool
counters_oar_is_on(void)
{
   return counters.oar_enabled && gpu.job->context == counters.filter;
}

void
counters_read_oar(uint64_t raw[COUNTERS])
{
   memset(raw, 0, COUNTERS * sizeof(*raw));
   if (!counters_oar_is_on()) {
      raw[COUNTER_CLOCK] = options.blank_clock_runs ? counters.wall_clocks : 0;
      return;
   }

   const uint64_t *own = counters.filter->totals;
   for (unsigned i = 0; i < COUNTERS; i++)
      raw[i] = own[i] + counters.oar_bias[i];

   /* Gen12's per-context counters include the configurable ones (groups B and
    * C), but real hardware does not connect those to anything. Give them
    * meaningless values that keep changing, so that a test notices if a driver
    * uses them.
    */
   for (unsigned i = COUNTER_B; i < COUNTER_CLOCK; i++)
      raw[i] = own[COUNTER_CLOCK] / i;
   if (options.oar_clock_global)
      raw[COUNTER_CLOCK] =
         counters.wall_clocks + counters.oar_bias[COUNTER_CLOCK];
}

uint64_t
counters_unsynced_tail(uint64_t whole)
{
   return gpu.end_of_pipe.incomplete && !gpu.work.running ? howmany(whole, 64)
                                                          : 0;
}

void
counters_read(uint64_t raw[COUNTERS])
{
   for (unsigned i = 0; i < COUNTERS; i++)
      raw[i] = counters.totals[i] + counters.bias[i];
}

void
counters_fill_report(uint32_t report[REPORT_DWORDS], uint32_t first_dword,
                     const uint64_t *raw)
{
   report[0] = first_dword;
   report[1] = clock_ticks(gpu.now_ns);

   if (sim.device->verx10 >= 80) {
      report[2] =
         counters.context_id == INVALID_CONTEXT_ID ? 0 : counters.context_id;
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

static void
log_banks(const uint64_t *values)
{
   log_numbers("a", values + COUNTER_A, sim.device->verx10 >= 80 ? 36 : 45);
   log_numbers("b", values + COUNTER_B, 8);
   log_numbers("c", values + COUNTER_C, 8);
}

static void
log_own_totals(const struct hw_context *context)
{
   log_number("wall_clock", counters.wall_clocks);
   log_number("preemptions", context->preemptions);
   log_json(",\"own\":{\"ns\":%llu", (unsigned long long)context->run_ns);
   log_number("clock", context->totals[COUNTER_CLOCK]);
   log_banks(context->totals);
   log_json("}");
}

void
counters_log(const uint64_t *values, const uint64_t *statistics)
{
   static const char *const names[STATISTICS] = {
      "hs_invocations", "ds_invocations", "ia_vertices",   "ia_primitives",
      "vs_invocations", "gs_invocations", "gs_primitives", "cl_invocations",
      "cl_primitives",  "ps_invocations", "ps_depth",      "cs_invocations",
      "so_written",     "so_needed",
   };

   log_number("batch", gpu.job->serial);
   log_number("ctx", gpu.job->context ? gpu.job->context->serial : 0);
   log_number("slot", gpu.job->context ? gpu.job->context->slot : 0);
   log_number("clock", values[COUNTER_CLOCK]);

   if (sim.device->chipset) {
      log_text("uuid", counters.configured ? counters.loaded.uuid : NULL);
      log_text("set", counters.configured ? counters.loaded.name : NULL);
      log_flag("counting", counters_are_counting());
      log_banks(values);

      log_numbers("perfcnt", values + COUNTER_PERFCNT, 2);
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
   counters_log(counters.totals, statistics_image()->statistics);
   if (sim.device->verx10 >= 90 && gpu.job->context)
      log_own_totals(gpu.job->context);
   return true;
}
