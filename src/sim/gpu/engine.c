/* SPDX-License-Identifier: MIT */

#include "gpu/engine.h"
#include "common/log.h"
#include "gpu/commands.h"
#include "gpu/oa_unit.h"
#include "gpu/pipeline.h"
#include "gpu/work.h"
#include "gpu/writes.h"

#define BATCH_START_NS (2 * NS_PER_US)

void
engine_init(void)
{
   context_image_init(&gpu.shared_image);
   writes_init();
   counters.context_id = INVALID_CONTEXT_ID;
   wiring_from_lists(&counters.loaded, (char[UUID_LENGTH]){0},
                     (struct register_list[LISTS]){0});
}

static uint64_t
context_switch_ns(void)
{
   return (options.quick_switch ? 1 : 4) * NS_PER_US;
}

static bool
is_render(const struct job *job)
{
   return !job->context || job->context->engine == ENGINE_RENDER;
}

static void
land_all_writes(void)
{
   for (unsigned kind = 0; kind < POSTED_KINDS; kind++)
      writes_land_all(kind);
}

static void
load(struct job *job)
{
   uint64_t id = job->context ? hw_context_id(job->context) : 0;

   pipeline_advance(gpu.streamer_ns);
   gpu.job = job;
   if (is_render(job) &&
       (id != gpu.loaded_id || counters.context_id == INVALID_CONTEXT_ID)) {
      gpu.loaded_id = id;
      oa_switch_context(job->context, false);
      pipeline_advance(gpu.streamer_ns + gpu.save_ns);
      gpu.streamer_ns += gpu.save_ns + context_switch_ns();
   }
   gpu.save_ns = 0;
}

void
engine_start(struct job *job)
{
   load(job);
   job->started = true;
   job->start_ns = gpu.now_ns;

   switch (job->kind) {
   case JOB_BATCH:
      if (counters_log_totals("batch_begin")) {
         log_number("submit_ns", job->submit_ns);
         log_flag("held", job->no_preempt);
         log_end();
      }
      gpu.streamer_ns += BATCH_START_NS;
      break;
   case JOB_FOREIGN:
      job->ending = true;
      gpu.streamer_ns = job->start_ns;
      if (job->duration_ns)
         work_foreign(job->duration_ns);
      break;
   case JOB_HANG:
      gpu_hang("foreign_reset");
      break;
   case JOB_CONFIG:
      job->ending = true;
      counters.loaded = *job->wiring;
      /* Here `hung` means that the job that loads this counter configuration
       * belongs to a context that the kernel has banned for hanging the GPU.
       * The kernel silently skips all work of a banned context, so the
       * configuration never reaches the hardware. Imitate that by making the
       * configurable counters count nothing.
       */
      if (job->hung)
         wiring_clear_mux(&counters.loaded);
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
   limit_ns = gpu_job_limit_ns(limit_ns);

   /* The job is not finished until its last draw has ended and all its writes
    * have reached memory. The real kernel ensures this by adding a flush after
    * every batch.
    */
   if (gpu.work.running)
      gpu.streamer_ns = MAX(gpu.streamer_ns, gpu.work.end_ns);
   while (gpu.streamer_ns <= limit_ns) {
      pipeline_advance(gpu.streamer_ns);
      gpu.streamer_ns = gpu.now_ns;

      uint64_t write_ns = writes_next_ns();
      if (write_ns == NEVER)
         return 0;
      if (write_ns > limit_ns)
         return write_ns;
      gpu.streamer_ns = MAX(gpu.streamer_ns, write_ns);
   }
   return gpu.streamer_ns;
}

static void
end_job(struct job *job, bool completed)
{
   if (job->kind == JOB_BATCH) {
      if (counters_log_totals("batch_end")) {
         log_flag("completed", completed);
         log_end();
      }
      sim.tally.gpu_busy_ns += gpu.now_ns - job->start_ns;
   }
   gpu.work_since_stall = gpu.just_stalled = false;
   gpu.end_of_pipe = (struct end_of_pipe){0};
   gpu.job = NULL;
}

void
engine_finish(struct job *job, bool idles)
{
   end_job(job, !job->hung);
   if (job->hung && job->context) {
      /* After a hang the kernel resets the context to its default state. On
       * Gen12 that also turns off the per-context counters (OAR), if this is
       * the context that they measure (counters.filter).
       */
      context_image_init(&job->context->image);
      counters.oar_enabled &= job->context != counters.filter;
   }
   if (idles && is_render(job))
      oa_switch_context(NULL, true);
}

uint64_t
engine_advance(uint64_t limit_ns)
{
   pipeline_advance(limit_ns);
   uint64_t write_ns = writes_next_ns();
   if (gpu.work.running && gpu.work.post_sync_count)
      return MIN(write_ns, gpu.work.end_ns);
   return write_ns;
}

void
engine_rewind(struct job *job)
{
   gpu.work.running = false;
   gpu.work.post_sync_count = 0;
   land_all_writes();

   gpu.streamer_ns = gpu.now_ns;
   end_job(job, false);
   oa_switch_context(NULL, true);

   job->started = job->ending = false;
   job->next = job->first;
   job->end = job->first_end;
   job->return_next = NULL;
}

void
engine_suspend(struct job *job, uint64_t at_ns, const char *cause)
{
   pipeline_advance(at_ns);
   land_all_writes();
   job->context->preemptions++;
   sim.tally.preemptions++;
   sim.tally.gpu_busy_ns += gpu.now_ns - job->start_ns;
   if (counters_log_totals("preempt")) {
      log_text("cause", cause);
      log_end();
   }

   job->suspended = true;
   job->suspended_ns = gpu.now_ns;
   job->suspended_work = gpu.work;
   job->suspended_work_since_stall = gpu.work_since_stall;
   job->suspended_just_stalled = gpu.just_stalled;
   gpu.work.running = gpu.work_since_stall = gpu.just_stalled = false;
   gpu.work.post_sync_count = 0;
   gpu.job = NULL;

   /* A preemption costs two context switches: one to save this context, and one
    * to restore it later. The time for both is charged here. When the next
    * context is loaded, the GPU writes a record of its counters. With the
    * simulator option switch_report=at-once, the time passes after that record,
    * so it is left in gpu.save_ns for load() to add. Otherwise it passes before
    * the record.
    */
   uint64_t switches_ns = 2 * context_switch_ns();
   bool at_once = options.switch_report == SWITCH_REPORT_AT_ONCE;
   gpu.save_ns = at_once ? switches_ns : 0;
   gpu.streamer_ns = gpu.now_ns + switches_ns - gpu.save_ns;
   if (options.switch_report == SWITCH_REPORT_VIA_IDLE)
      oa_switch_context(NULL, true);
}

void
engine_resume(struct job *job)
{
   load(job);
   gpu.streamer_ns = job->start_ns = gpu.now_ns;
   job->suspended = false;
   gpu.work_since_stall = job->suspended_work_since_stall;
   gpu.just_stalled = job->suspended_just_stalled;
   gpu.work = job->suspended_work;
   gpu.work.start_ns += gpu.now_ns - job->suspended_ns;
   gpu.work.end_ns += gpu.now_ns - job->suspended_ns;
   if (job->forced_preemption_ns != NEVER)
      job->forced_preemption_ns += gpu.now_ns - job->suspended_ns;

   if (counters_log_totals("resume"))
      log_end();
}

void
engine_resubmit(void)
{
   struct job *job = gpu.job;
   bool full = job->resubmissions++ && sim.device->verx10 >= 90;
   uint32_t id = counters.context_id;

   job->context->uncounted_ns += options.lite_restore_ns;
   if (options.resubmit_report) {
      counters.context_id = full ? id : INVALID_CONTEXT_ID;
      oa_trigger_report(REASON_CONTEXT_SWITCH);
      counters.context_id = id;
   }
   if (counters_log_totals("resubmit")) {
      log_flag("full", full);
      log_end();
   }
}

void
engine_abort(const char *cause, uint64_t at_ns)
{
   pipeline_advance(at_ns);
   gpu.work.running = false;
   gpu.work.post_sync_count = 0;
   gpu.streamer_ns = gpu.now_ns;
   gpu_hang(cause);
}
