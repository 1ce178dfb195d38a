/* SPDX-License-Identifier: MIT */

#include "gpu/gpu.h"
#include "common/log.h"

#include <stdarg.h>

struct gpu gpu;

uint8_t *
gpu_memory(uint64_t address, uint64_t size_B, uint64_t *available_B)
{
   const struct binding *bindings = gpu.job->bindings;
   unsigned low = 0, high = gpu.job->binding_count;

   while (low < high) {
      const struct binding *binding = &bindings[(low + high) / 2];
      uint64_t offset = address - binding->address;

      if (address < binding->address) {
         high = binding - bindings;
      } else if (offset >= binding->size_B) {
         low = binding - bindings + 1;
      } else {
         if (available_B)
            *available_B = binding->size_B - offset;
         return size_B <= binding->size_B - offset ? binding->memory + offset
                                                   : NULL;
      }
   }
   return NULL;
}

struct context_image *
statistics_image(void)
{
   bool shared = sim.device->verx10 < 60 && options.gen4_shared_statistics;
   return shared || !gpu.job->context ? &gpu.shared_image
                                      : &gpu.job->context->image;
}

uint64_t
gpu_job_limit_ns(uint64_t limit_ns)
{
   const struct job *job = gpu.job;
   return job->no_preempt || job->hung
             ? limit_ns
             : MIN(limit_ns, job->forced_preemption_ns - 1);
}

void
gpu_count_towards_preemption(uint64_t *countdown, uint64_t at_ns)
{
   struct job *job = gpu.job;
   if (sim.device->verx10 >= 90 && job->context->engine == ENGINE_RENDER &&
       job->serial >= gpu.preempt_from && option_due(countdown))
      job->forced_preemption_ns = MIN(job->forced_preemption_ns, at_ns);
}

void
gpu_hang(const char *cause)
{
   gpu.job->hung = gpu.job->ending = true;
   gpu.hang_cause = cause;
}

void
violation(const char *kind, const char *format, ...)
{
   char detail[256];
   va_list args;
   va_start(args, format);
   vsnprintf(detail, sizeof(detail), format, args);
   va_end(args);

   sim.tally.violations++;
   if (log_begin("violation", MAX(gpu.now_ns, gpu.streamer_ns))) {
      log_text("kind", kind);
      log_text("detail", detail);
      log_end();
   }

   if (options.fatal) {
      log_flush();
      fprintf(stderr, "crocus-sim: violation: %s: %s\n", kind, detail);
      abort();
   }
}
