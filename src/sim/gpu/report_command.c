/* SPDX-License-Identifier: MIT */

#include "gpu/report_command.h"
#include "common/log.h"
#include "gpu/checks.h"
#include "gpu/decode.h"
#include "gpu/oa_unit.h"
#include "gpu/pipeline.h"
#include "gpu/writes.h"

#include <inttypes.h>

#define RPC_NS 300

static const char name[] = "MI_REPORT_PERF_COUNT";

/* Logs a driver mistake if the counter hardware (the OA unit) is not in the
 * state that the running batch needs: it is off, or the program has
 * reconfigured or restarted it since the batch was submitted.
 */
static void
check_unit(void)
{
   const struct job *job = gpu.job;
   bool gen12 = sim.device->verx10 >= 120;

   if (gen12 ? !counters.configured : !counters.enabled) {
      /* Log no mistake if a GPU reset turned the counter hardware off. The
       * program could not have avoided that case, because it cannot withdraw
       * batches that it queued before the reset.
       */
      if (!counters.stopped_by_reset)
         violation("oa-off",
                   "%s in batch %" PRIu64
                   " runs with the OA unit off; keep the stream enabled until "
                   "the batch has finished",
                   name, job->serial);
   } else if (job->uuid_at_submit[0] &&
              strcmp(job->uuid_at_submit, counters.loaded.uuid) != 0) {
      violation("set-changed",
                "batch %" PRIu64
                " was submitted under set %s and runs under %s",
                job->serial, job->uuid_at_submit, counters.loaded.uuid);
   } else if (!gen12 && job->oa_restarts_at_submit != oa.restarts) {
      violation("oa-restarted",
                "the OA unit was restarted while batch %" PRIu64
                " still had an MI_REPORT_PERF_COUNT to execute",
                job->serial);
   }
}

/* Returns true if the MI_REPORT_PERF_COUNT command that is being executed is to
 * write the counters to memory. This function can also hang the simulated GPU:
 * with the simulator option rpc_off_hangs if the counters are off, and with
 * foreign_rpc_hangs if they are set up to measure only another context.
 */
static bool
command_writes_report(void)
{
   /* On Gen12 the command always writes the counters. If the per-context
    * counter unit is off, their values are 0.
    */
   if (sim.device->verx10 >= 120)
      return true;

   if (!counters.enabled) {
      if (options.rpc_off_hangs)
         gpu_hang("MI_REPORT_PERF_COUNT with the OA unit off");
      return false;
   }
   if (!counters_are_counting()) {
      if (options.foreign_rpc_hangs)
         gpu_hang("MI_REPORT_PERF_COUNT outside the stream's context");
      if (options.foreign_rpc_hangs || options.foreign_rpc_dropped)
         return false;
   }
   return !writes_dropped();
}

static void
write_report(uint8_t *memory, uint32_t id, unsigned size_B)
{
   uint64_t raw[COUNTERS];
   uint32_t report[REPORT_DWORDS];

   if (sim.device->verx10 >= 120)
      counters_read_oar(raw);
   else
      counters_read(raw);
   for (unsigned i = 0; counters_are_counting() && i < COUNTERS; i++)
      raw[i] -= counters_unsynced_tail(gpu.work.counts[i]);

   counters_fill_report(report, id, raw);
   writes_post_report(memory, report, size_B);
}

void
report_perf_count(const uint32_t *dw)
{
   /* The command's address field also holds two flags. Bit 0, which selects the
    * global address space, is masked off here. Bit 4 (named "core mode") is
    * used by no driver, so it is left in the address, and a driver that sets it
    * is reported for a misaligned address.
    */
   uint64_t address = command_address(dw + 1) & ~BIT(0);
   uint32_t id = dw[sim.device->verx10 >= 80 ? 3 : 2];
   unsigned size_B = counters.configured ? oa.report_B : REPORT_DWORDS * 4;
   uint8_t *memory = NULL;

   sim.tally.rpcs++;
   pipeline_advance(gpu.streamer_ns);
   check_stalled(name, true);
   if (!refuse_global_gtt(name, dw[1] & 1)) {
      check_unit();
      if (command_writes_report())
         memory = checked_memory(name, address, size_B, 64);
   }

   if (counters_log_totals("rpc")) {
      log_number("id", id);
      log_number("address", address);
      log_flag("written", memory);
      log_flag("zeroed", sim.device->verx10 >= 120 && !counters_oar_is_on());
      log_end();
   }

   if (memory)
      write_report(memory, id, size_B);
   gpu.streamer_ns += RPC_NS;
   pipeline_advance(gpu.streamer_ns);
}
