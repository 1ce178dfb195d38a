/* SPDX-License-Identifier: MIT */

#include "gpu/engine.h"
#include "common/log.h"
#include "gpu/commands.h"
#include "gpu/oa_unit.h"
#include "gpu/pipeline.h"
#include "gpu/work.h"

#define CONTEXT_SWITCH_NS (4 * NS_PER_US)
#define BATCH_START_NS    (2 * NS_PER_US)

void
engine_init(void)
{
   context_image_init(&gpu.shared_image);
   counters.context_id = INVALID_CONTEXT_ID;
   wiring_from_lists(&counters.loaded, (char[UUID_LENGTH]){0},
                     (struct register_list[LISTS]){0});
}

void
engine_start(struct job *job)
{
   uint32_t serial = job->context ? job->context->serial : 0;

   pipeline_advance(gpu.streamer_ns);
   job->started = true;
   job->start_ns = gpu.streamer_ns;
   gpu.job = job;

   if (serial != gpu.loaded_serial ||
       counters.context_id == INVALID_CONTEXT_ID) {
      gpu.loaded_serial = serial;
      oa_switch_context(job->context, false);
      gpu.streamer_ns += CONTEXT_SWITCH_NS;
   }

   switch (job->kind) {
   case JOB_BATCH:
      if (counters_log_totals("batch_begin")) {
         log_number("submit_ns", job->submit_ns);
         log_end();
      }
      gpu.streamer_ns += BATCH_START_NS;
      break;
   case JOB_FOREIGN:
      job->ending = true;
      gpu.streamer_ns = job->start_ns;
      work_foreign(job->duration_ns);
      break;
   case JOB_CONFIG:
      job->ending = true;
      counters.loaded = *job->wiring;
      if (job->opens_stream)
         memcpy(counters.open_flex, counters.loaded.flex,
                sizeof(counters.open_flex));
      if (log_begin("config_load", gpu.now_ns)) {
         log_text("uuid", counters.loaded.uuid);
         log_text("set", counters.loaded.name);
         log_end();
      }
      gpu.streamer_ns += job->duration_ns;
      break;
   }
}

uint64_t
engine_run(struct job *job, uint64_t limit_ns)
{
   uint64_t due_ns = commands_run(job, limit_ns);
   if (!job->ending)
      return due_ns;

   /* The kernel drains the pipeline after every batch. */
   if (gpu.work.running)
      gpu.streamer_ns = MAX(gpu.streamer_ns, gpu.work.end_ns);
   return gpu.streamer_ns > limit_ns ? gpu.streamer_ns : 0;
}

void
engine_finish(struct job *job, bool idles)
{
   pipeline_advance(gpu.streamer_ns);
   gpu.undrained = false;

   if (job->kind == JOB_BATCH) {
      if (counters_log_totals("batch_end")) {
         log_flag("completed", !job->hung);
         log_end();
      }
      if (job->hung)
         context_image_init(&job->context->image);
      sim.tally.gpu_busy_ns += gpu.now_ns - job->start_ns;
   }

   gpu.job = NULL;
   if (idles)
      oa_switch_context(NULL, true);
}

uint64_t
engine_advance(uint64_t limit_ns)
{
   pipeline_advance(limit_ns);
   return gpu.work.running && gpu.work.post_sync_count ? gpu.work.end_ns
                                                       : NEVER;
}
