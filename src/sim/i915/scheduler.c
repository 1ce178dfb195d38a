/* SPDX-License-Identifier: MIT */

#include "i915/scheduler.h"
#include "common/clock.h"
#include "common/lock.h"
#include "gpu/engine.h"
#include "i915/oa_buffer.h"
#include "i915/preemption.h"
#include "i915/queue.h"
#include "i915/reset.h"

#include <signal.h>
#include <sys/prctl.h>

/* The thread that simulates the GPU sleeps at least this long. Otherwise a run
 * of short draws would keep it busy all the time.
 */
#define SHORTEST_SLEEP_NS (30 * NS_PER_US)

struct scheduler scheduler;

void
scheduler_init(void)
{
   queue_init();
   sim_cond_init(&scheduler.wake);
}

void
scheduler_update_speed(void)
{
   bool own_idle_speed = TAILQ_EMPTY(&queue.requests) && options.idle_speed;
   uint64_t speed = own_idle_speed ? options.idle_speed : options.speed;

   if (speed != sim.clock_base.speed)
      clock_restart(gpu.now_ns, speed);
}

/* Call this after a batch has been preempted. If another process or the kernel
 * preempted it, this queues a job that represents their work, and makes that
 * job the next to run. If other work of this process preempted it, there is
 * nothing to do, because that work is in the queue already.
 */
static void
queue_preempting_work(const struct interruption *interruption)
{
   if (interruption->kind == INTERRUPT_FOR_QUEUE)
      return;

   struct request *other = request_create(JOB_FOREIGN, NULL, NULL);
   other->job.duration_ns = interruption->other_ns;
   queue_add(other);
   queue.running = other;
}

static void
finish_request(struct request *request)
{
   /* If the finished batch had preemption disabled, other work may have been
    * due to preempt it earlier. `deferred` describes that preemption. If its
    * time has passed, the work that was kept waiting is run next.
    */
   struct interruption deferred = preemption_wanted(request);
   preemption_note_gap(request->job.hung);

   queue_remove(request);
   queue.running = NULL;
   queue.retired += request->job.kind == JOB_BATCH;

   if (deferred.at_ns <= gpu.now_ns)
      queue_preempting_work(&deferred);

   const struct request *next =
      queue.running ? queue.running : queue_pick(gpu.now_ns);
   const struct hw_context *context = next ? next->job.context : NULL;
   engine_finish(&request->job, !next || next->job.submit_ns > gpu.now_ns ||
                                   (context && context->engine == ENGINE_COPY));
   if (!next) {
      sim.tally.idle_at_monotonic_ns = monotonic_ns();
      scheduler_update_speed();
   }
   request_free(request);
}

static void
interrupt_request(struct request *request,
                  const struct interruption *interruption)
{
   if (interruption->kind == INTERRUPT_BY_RESET) {
      engine_abort(interruption->cause, interruption->at_ns);
      return;
   }

   if (request->job.forced_preemption_ns == interruption->at_ns)
      request->job.forced_preemption_ns = NEVER;
   engine_suspend(&request->job, interruption->at_ns, interruption->cause);

   queue_defer(request);
   queue.running = NULL;
   preemption_note_gap(false);
   queue_preempting_work(interruption);
}

static void
load_request(struct request *request, bool was_idle)
{
   struct job *job = &request->job;
   uint64_t previous_id = gpu.loaded_id;

   if (request->context && request->context->banned)
      job->ending = job->hung = true;
   if (job->suspended)
      engine_resume(job);
   else
      engine_start(job);

   queue.running = request;
   if (was_idle)
      preemption_note_gap(true);
   if (was_idle || gpu.loaded_id != previous_id)
      preemption.slice_start_ns = gpu.streamer_ns;
}

/* Runs one job on the simulated GPU, until its clock reads limit_ns at most.
 * Returns 0 if the caller should look at the queue again at once, because the
 * job finished, was preempted or reset, or is now due to be preempted later
 * than was expected. Otherwise returns the GPU time at which the job can
 * continue.
 */
static uint64_t
run_request(struct request *request, uint64_t limit_ns)
{
   struct interruption next = preemption_next(request);
   uint64_t due_ns = engine_run(&request->job, MIN(limit_ns, next.at_ns));
   if (gpu.hang_cause)
      reset_after_hang(request, gpu.hang_cause);
   gpu.hang_cause = NULL;

   if (due_ns == 0) {
      finish_request(request);
      return 0;
   }

   /* Work out again when the batch will be preempted or reset. The commands
    * that just ran may have hung the GPU, or triggered a preemption that a
    * simulator option asked for.
    */
   uint64_t planned_ns = next.at_ns;
   next = preemption_next(request);
   if (next.at_ns > planned_ns)
      return 0;
   if (next.at_ns > limit_ns)
      return MIN(due_ns, next.at_ns);

   interrupt_request(request, &next);
   return 0;
}

/* Starts the next request if the GPU is free, and runs it until the GPU time
 * limit_ns at most. Returns 0 if the caller should call again at once.
 * Otherwise returns the GPU time at which there is more to do, or NEVER if the
 * queue is empty.
 */
static uint64_t
run_queue(uint64_t limit_ns)
{
   if (!gpu.job) {
      uint64_t free_ns = MAX(gpu.streamer_ns, gpu.now_ns);
      struct request *request =
         queue.running ? queue.running : queue_pick(free_ns);
      if (!request)
         return NEVER;

      uint64_t start_ns = MAX(free_ns, request->job.submit_ns);
      if (start_ns > limit_ns)
         return start_ns;

      bool was_idle = request->job.submit_ns > gpu.streamer_ns;
      gpu.streamer_ns = start_ns;
      load_request(request, was_idle);
   }
   return run_request(queue.running, limit_ns);
}

/* Advances the queued requests, the GPU's pipeline and the kernel's timer that
 * checks for new counter records towards the GPU time limit_ns. Returns 0 if
 * the caller should call again at once, and otherwise the GPU time of the next
 * event.
 */
static uint64_t
step(uint64_t limit_ns)
{
   uint64_t due_ns = run_queue(limit_ns);
   if (due_ns == 0)
      return 0;

   uint64_t write_ns = engine_advance(limit_ns);
   uint64_t poll_ns = oa_buffer_run_timer();
   return MIN(due_ns, MIN(write_ns, poll_ns));
}

void
scheduler_catch_up(void)
{
   /* The loop reads the simulated GPU's clock again after each step, because
    * that clock can jump back. With the simulator option idle_speed, the clock
    * changes speed when the GPU runs out of work. A step that reaches such a
    * moment sets the clock back to it, and that moment may be before limit_ns.
    */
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
      sim_die("cannot start the GPU thread: %s; check the limits on threads "
              "and memory with 'ulimit -a'",
              strerror(error));

   pthread_detach(thread);
   scheduler.thread_started = true;
}

void
scheduler_wake(void)
{
   pthread_cond_signal(&scheduler.wake);
}

/* Call this when a batch is submitted to `context`. If the GPU is running that
 * context, the real kernel tells the GPU of the new work by submitting the
 * context again, and engine_resubmit() imitates that. The kernel does not do so
 * while the running batch has preemption disabled.
 */
static void
resubmit_if_running(const struct hw_context *context)
{
   scheduler_catch_up();
   if (gpu.job && gpu.job->context == context && !gpu.job->no_preempt)
      engine_resubmit();
}

void
scheduler_submit(struct request *request)
{
   struct job *job = &request->job;
   bool gen8 = sim.device->verx10 >= 80;

   if (!scheduler.thread_started)
      start_thread();
   if (job->kind == JOB_BATCH && gen8 &&
       (options.resubmit_report || options.lite_restore_ns))
      resubmit_if_running(job->context);
   if (options.idle_speed)
      scheduler_catch_up();

   bool was_empty = TAILQ_EMPTY(&queue.requests);
   job->submit_ns = options.idle_speed ? gpu.now_ns : clock_now_ns();
   queue_add(request);
   if (was_empty)
      scheduler_update_speed();

   /* Wake the thread that simulates the GPU if the queue was empty, so that the
    * request starts now. From Gen9, also wake it if the request waits for no
    * fence but the GPU is busy. Such a request can preempt the running batch,
    * so the thread must work out when that happens.
    */
   if (was_empty || (sim.device->verx10 >= 90 && !request->blockers))
      scheduler_wake();
}
