/* SPDX-License-Identifier: MIT */

/* The queue of jobs, and the thread that runs it as the clock advances. */

#include "oa.h"

#include <signal.h>
#include <sys/prctl.h>

#define CONTEXT_SWITCH_NS (4 * NS_PER_US)
#define BATCH_START_NS    (2 * NS_PER_US)
/* The thread sleeps at least this long, or short draws would make it spin. */
#define SHORTEST_SLEEP_NS (30 * NS_PER_US)

struct gpu gpu;

void
gpu_init(void)
{
   TAILQ_INIT(&gpu.jobs);
   sim_cond_init(&gpu.wake);
   context_image_init(&gpu.shared_image);
   oa.context_id = INVALID_CONTEXT_ID;
   wiring_from_lists(&oa.loaded, (char[UUID_LENGTH]){0},
                     (struct register_list[LISTS]){0});
}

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

void
gpu_update_speed(void)
{
   bool own_idle_speed = TAILQ_EMPTY(&gpu.jobs) && options.idle_speed;
   uint64_t speed = own_idle_speed ? options.idle_speed : options.speed;

   if (speed != sim.clock_base.speed)
      clock_restart(gpu.now_ns, speed);
}

void
gpu_hang(const char *cause)
{
   struct context *context = gpu.job->context;

   gpu.job->hung = gpu.job->ending = true;
   sim.tally.resets++;
   context->guilty_resets++;
   context->banned = !context->recoverable;

   if (log_begin("reset", gpu.streamer_ns)) {
      log_number("batch", gpu.job->serial);
      log_number("ctx", context->serial);
      log_text("cause", cause);
      log_flag("banned", context->banned);
      log_end();
   }
}

static void
start_job(struct job *job)
{
   uint32_t serial = job->context ? job->context->serial : 0;
   bool cancelled = job->context && job->context->banned;

   counters_advance(gpu.streamer_ns);
   job->started = true;
   job->start_ns = gpu.streamer_ns;
   gpu.job = job;

   if (serial != gpu.loaded_serial || oa.context_id == INVALID_CONTEXT_ID) {
      gpu.loaded_serial = serial;
      oa_switch_context(job->context, false);
      gpu.streamer_ns += CONTEXT_SWITCH_NS;
   }

   switch (job->kind) {
   case JOB_BATCH:
      job->ending = job->hung = cancelled;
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
      oa.loaded = *job->wiring;
      if (job->opens_stream)
         memcpy(oa.open_flex, oa.loaded.flex, sizeof(oa.open_flex));
      if (log_begin("config_load", gpu.now_ns)) {
         log_text("uuid", oa.loaded.uuid);
         log_text("set", oa.loaded.name);
         log_end();
      }
      gpu.streamer_ns += job->duration_ns;
      break;
   }
}

static void
finish_job(struct job *job)
{
   counters_advance(gpu.streamer_ns);
   gpu.undrained = false;

   if (job->kind == JOB_BATCH) {
      if (counters_log_totals("batch_end")) {
         log_flag("completed", !job->hung);
         log_end();
      }
      if (job->hung)
         context_image_init(&job->context->image);
      gpu.retired = job->serial;
      sim.tally.gpu_busy_ns += gpu.now_ns - job->start_ns;
   }

   gpu.job = NULL;
   TAILQ_REMOVE(&gpu.jobs, job, link);
   const struct job *next = TAILQ_FIRST(&gpu.jobs);
   if (!next || next->submit_ns > gpu.now_ns)
      oa_switch_context(NULL, true);
   if (!next) {
      sim.tally.idle_at_monotonic_ns = monotonic_ns();
      gpu_update_speed();
   }

   job_retire(job);
   pthread_cond_broadcast(&sim.progress);
}

/* Returns 0 if the job has retired, else when it can go on. */
static uint64_t
run_job(struct job *job, uint64_t limit_ns)
{
   if (!job->started) {
      gpu.streamer_ns = MAX(MAX(gpu.streamer_ns, gpu.now_ns), job->submit_ns);
      if (gpu.streamer_ns > limit_ns)
         return gpu.streamer_ns;
      start_job(job);
   }

   uint64_t due_ns = commands_run(job, limit_ns);
   if (!job->ending)
      return due_ns;

   /* The kernel drains the pipeline after every batch. */
   if (gpu.work.running)
      gpu.streamer_ns = MAX(gpu.streamer_ns, gpu.work.end_ns);
   if (gpu.streamer_ns > limit_ns)
      return gpu.streamer_ns;

   finish_job(job);
   return 0;
}

/* Returns 0 if more may be due already, else the time of the next event. */
static uint64_t
step(uint64_t limit_ns)
{
   struct job *job = TAILQ_FIRST(&gpu.jobs);
   uint64_t due_ns = job ? run_job(job, limit_ns) : NEVER;
   if (due_ns == 0)
      return 0;

   counters_advance(limit_ns);
   if (gpu.work.running && gpu.work.post_sync_count)
      due_ns = MIN(due_ns, gpu.work.end_ns);
   return MIN(due_ns, oa_next_wake_ns());
}

void
gpu_catch_up(void)
{
   /* The clock steps back when the GPU goes idle at another speed. */
   uint64_t limit_ns = clock_now_ns();
   while (step(limit_ns) == 0) {
      uint64_t now_ns = clock_now_ns();
      limit_ns = MIN(limit_ns, now_ns);
   }
}

static void *
gpu_thread(void *unused)
{
   prctl(PR_SET_NAME, "crocus-sim-gpu");
   prctl(PR_SET_TIMERSLACK, 1);

   sim_lock();
   for (;;) {
      uint64_t due_ns = step(clock_now_ns());
      if (due_ns == 0) {
         sim_yield();
         continue;
      }

      uint64_t wake_ns = clock_to_monotonic_ns(due_ns);
      uint64_t earliest_ns = monotonic_ns() + SHORTEST_SLEEP_NS;
      sim_wait(&gpu.wake, MAX(wake_ns, earliest_ns));
   }
   return NULL;
}

static void
start_thread(void)
{
   sigset_t all, previous;
   pthread_t thread;

   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, &previous);
   int error = pthread_create(&thread, NULL, gpu_thread, NULL);
   pthread_sigmask(SIG_SETMASK, &previous, NULL);
   if (error)
      sim_die("cannot start the GPU thread: %s", strerror(error));

   pthread_detach(thread);
   gpu.thread_started = true;
}

void
gpu_wake(void)
{
   pthread_cond_signal(&gpu.wake);
}

/* A second submission of the running context makes the hardware reload it. */
static void
report_resubmission(const struct job *job)
{
   gpu_catch_up();
   if (gpu.job && gpu.job->context == job->context) {
      uint32_t id = oa.context_id;
      oa_switch_context(NULL, true);
      oa.context_id = id;
   }
}

/* Queues the job behind `after`, or behind all if that is NULL. */
void
gpu_submit(struct job *job, struct job *after)
{
   if (!gpu.thread_started)
      start_thread();

   if (options.resubmit_report && oa.enabled && job->kind == JOB_BATCH)
      report_resubmission(job);
   if (options.idle_speed && !after)
      gpu_catch_up();

   job->submit_ns = options.idle_speed ? gpu.now_ns : clock_now_ns();
   if (after)
      TAILQ_INSERT_AFTER(&gpu.jobs, after, job, link);
   else
      TAILQ_INSERT_TAIL(&gpu.jobs, job, link);

   if (TAILQ_FIRST(&gpu.jobs) == job) {
      gpu_update_speed();
      gpu_wake();
   }
}
