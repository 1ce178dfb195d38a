/* SPDX-License-Identifier: MIT */

#include "shim/state.h"
#include "gpu/counters.h"
#include "i915/ioctl.h"
#include "i915/kernel.h"
#include "i915/queue.h"
#include "i915/stream.h"

#include <inttypes.h>

void
state_print(FILE *out)
{
   const struct tally *tally = &sim.tally;
   uint64_t open_ns = stream_open_ns();
   const struct {
      const char *key;
      uint64_t value;
   } numbers[] = {
      {"gpu_ns", gpu.now_ns},
      {"queued_batches", queue.submitted - queue.retired},
      {"idle_at_monotonic_ns", tally->idle_at_monotonic_ns},
      {"gpu_busy_ns", tally->gpu_busy_ns},
      {"perf_ioctls", tally->perf_ioctls},
      {"stream_opens", tally->stream_opens},
      {"stream_open_ns", open_ns},
      {"stream_open_total_ns", tally->closed_streams_open_ns + open_ns},
      {"stream_reads", tally->stream_reads},
      {"sysfs_opens", tally->sysfs_opens},
      {"perf_file_opens", tally->perf_file_opens},
      {"bos", tally->bos},
      {"bo_bytes", tally->bo_B},
      {"peak_bo_bytes", tally->peak_bo_B},
      {"mappings", tally->mappings},
      {"contexts", kernel.context_count},
      {"batches", tally->batches},
      {"command_bytes", tally->command_B},
      {"stalls", tally->stalls},
      {"rpcs", tally->rpcs},
      {"draws", tally->draws},
      {"dispatches", tally->dispatches},
      {"blits", tally->blits},
      {"resets", tally->resets},
      {"preemptions", tally->preemptions},
      {"active_subslices", sim.active_subslices},
      {"violations", tally->violations},
      {"charged_open_ns", tally->charged_open_ns},
      {"charged_enable_ns", tally->charged_enable_ns},
      {"charged_close_ns", tally->charged_close_ns},
   };

   fprintf(out, "{\"device\":\"%s\",\"stream_open\":%s,\"stream_enabled\":%s",
           sim.device->name, counters.configured ? "true" : "false",
           stream.enabled ? "true" : "false");
   fprintf(out, ",\"stream_held\":%s",
           stream.enabled && stream.holds_preemption ? "true" : "false");
   if (counters.configured) {
      fprintf(out, ",\"uuid\":\"%s\",\"set\":\"%s\",\"stream_ctx\":%u",
              counters.loaded.uuid, counters.loaded.name,
              counters.filter ? counters.filter->serial : 0);
   } else {
      fputs(",\"uuid\":null,\"set\":null,\"stream_ctx\":0", out);
   }
   for (unsigned i = 0; i < COUNT_OF(numbers); i++)
      fprintf(out, ",\"%s\":%" PRIu64, numbers[i].key, numbers[i].value);
   ioctl_print_counts(out);
   fputc('}', out);
}
