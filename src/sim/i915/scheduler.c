/* SPDX-License-Identifier: MIT */

#include "i915/scheduler.h"
#include "common/clock.h"
#include "common/lock.h"
#include "gpu/engine.h"
#include "i915/oa_buffer.h"
#include "i915/reset.h"

#include <signal.h>
#include <sys/prctl.h>

/* The thread sleeps at least this long, or short draws would make it spin. */
#define SHORTEST_SLEEP_NS (30 * NS_PER_US)

struct scheduler scheduler;

void
scheduler_init(void)
{
   TAILQ_INIT(&scheduler.queue);
   sim_cond_init(&scheduler.wake);
}

struct request *
scheduler_running(void)
{
   return gpu.job ? TAILQ_FIRST(&scheduler.queue) : NULL;
}

void
scheduler_update_speed(void)
{
   bool own_idle_speed = TAILQ_EMPTY(&scheduler.queue) && options.idle_speed;
   uint64_t speed = own_idle_speed ? options.idle_speed : options.speed;

   if (speed != sim.clock_base.speed)
      clock_restart(gpu.now_ns, speed);
}

static void
finish_request(struct request *request)
{
   TAILQ_REMOVE(&scheduler.queue, request, link);
   const struct request *next = TAILQ_FIRST(&scheduler.queue);

   engine_finish(&request->job, !next || next->job.submit_ns > gpu.streamer_ns);
   if (!next) {
      sim.tally.idle_at_monotonic_ns = monotonic_ns();
      scheduler_update_speed();
   }
   scheduler.retired += request->job.kind == JOB_BATCH;
   request_retire(request);
}

/* Returns 0 if the request has retired, else when it can go on. */
static uint64_t
run_request(struct request *request, uint64_t limit_ns)
{
   struct job *job = &request->job;

   if (!job->started) {
      gpu.streamer_ns = MAX(MAX(gpu.streamer_ns, gpu.now_ns), job->submit_ns);
      if (gpu.streamer_ns > limit_ns)
         return gpu.streamer_ns;
      if (job->kind == JOB_BATCH && request->context->banned)
         job->ending = job->hung = true;
      engine_start(job);
   }

   uint64_t due_ns = engine_run(job, limit_ns);
   if (gpu.hang_cause)
      reset_after_hang(request, gpu.hang_cause);
   gpu.hang_cause = NULL;

   if (due_ns == 0)
      finish_request(request);
   return due_ns;
}

/* Returns 0 if more may be due already, else the time of the next event. */
static uint64_t
step(uint64_t limit_ns)
{
   struct request *request = TAILQ_FIRST(&scheduler.queue);
   uint64_t due_ns = request ? run_request(request, limit_ns) : NEVER;
   if (due_ns == 0)
      return 0;

   uint64_t write_ns = engine_advance(limit_ns);
   uint64_t poll_ns = oa_buffer_run_timer();
   return MIN(due_ns, MIN(write_ns, poll_ns));
}

void
scheduler_catch_up(void)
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
      sim_wait(&scheduler.wake, MAX(wake_ns, earliest_ns));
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
   scheduler.thread_started = true;
}

void
scheduler_wake(void)
{
   pthread_cond_signal(&scheduler.wake);
}

/* A second submission of the running context makes the hardware reload it. */
static void
report_resubmission(const struct job *job)
{
   scheduler_catch_up();
   if (gpu.job && gpu.job->context == job->context) {
      uint32_t id = counters.context_id;
      oa_switch_context(NULL, true);
      counters.context_id = id;
   }
}

void
scheduler_submit(struct request *request, struct request *after)
{
   struct job *job = &request->job;

   if (!scheduler.thread_started)
      start_thread();

   if (options.resubmit_report && counters.enabled && job->kind == JOB_BATCH)
      report_resubmission(job);
   if (options.idle_speed && !after)
      scheduler_catch_up();

   job->submit_ns = options.idle_speed ? gpu.now_ns : clock_now_ns();
   if (after)
      TAILQ_INSERT_AFTER(&scheduler.queue, after, request, link);
   else
      TAILQ_INSERT_TAIL(&scheduler.queue, request, link);

   if (TAILQ_FIRST(&scheduler.queue) == request) {
      scheduler_update_speed();
      scheduler_wake();
   }
}
