/* SPDX-License-Identifier: MIT */

#include "i915/preemption.h"
#include "common/clock.h"
#include "i915/queue.h"

#define PREEMPT_TIMEOUT_NS       (640 * NS_PER_MS)
#define GEN12_PREEMPT_TIMEOUT_NS (7500 * NS_PER_MS)

/* To check that the GPU responds, the kernel periodically queues a "heartbeat"
 * request at the lowest priority. After each interval in which the request has
 * not run, the kernel raises its priority: first to normal, at which it
 * preempts a long batch, and then twice more. After the fourth interval it
 * resets the engine.
 */
#define BEATS_TO_NORMAL 1
#define BEATS_TO_RESET  4

struct preemption preemption;

/* The kernel checks that the GPU responds by queuing a small job, the
 * "heartbeat", every options.heartbeat_ns. Returns the time on the simulated
 * GPU's clock at which the kernel queues the first heartbeat after
 * preemption.busy_since_ns, plus later_beats of those intervals. Returns NEVER
 * if heartbeats are off.
 */
static uint64_t
heartbeat_time_ns(unsigned later_beats)
{
   if (!options.heartbeat_ns)
      return NEVER;
   return first_after(preemption.busy_since_ns, 0, options.heartbeat_ns) +
          later_beats * options.heartbeat_ns;
}

void
preemption_note_gap(bool was_idle)
{
   if (was_idle || heartbeat_time_ns(BEATS_TO_NORMAL) <= gpu.now_ns)
      preemption.busy_since_ns = gpu.now_ns;
}

/* Returns the GPU time at which the running context's time slice ends, or
 * NEVER. The slice starts only once the context is running and other work is
 * waiting for the GPU. waiting_since_ns is when that wait began, or NEVER if
 * nothing waits.
 */
static uint64_t
slice_end_ns(uint64_t waiting_since_ns)
{
   if (!options.timeslice_ns || waiting_since_ns == NEVER)
      return NEVER;
   return MAX(preemption.slice_start_ns, waiting_since_ns) +
          options.timeslice_ns;
}

static void
keep_first(struct interruption *first, struct interruption other)
{
   if (other.at_ns < first->at_ns)
      *first = other;
}

static bool
is_render_work(const struct job *job)
{
   return job->kind == JOB_CONFIG ||
          (job->kind == JOB_BATCH && job->context->engine == ENGINE_RENDER);
}

static bool
is_preemptible(const struct job *job)
{
   return sim.device->verx10 >= 90 && job->kind == JOB_BATCH &&
          is_render_work(job) && !job->hung;
}

struct interruption
preemption_wanted(const struct request *running)
{
   struct interruption first = {.at_ns = NEVER};
   const struct request *each;
   if (!is_preemptible(&running->job))
      return first;

   keep_first(&first, (struct interruption){running->job.forced_preemption_ns,
                                            INTERRUPT_FOR_OTHER, "preempt",
                                            options.preempt_for_ns});
   keep_first(&first, (struct interruption){
                         slice_end_ns(options.rival_ns ? 0 : NEVER),
                         INTERRUPT_FOR_OTHER, "rival", options.rival_ns});
   keep_first(&first,
              (struct interruption){heartbeat_time_ns(BEATS_TO_NORMAL),
                                    INTERRUPT_FOR_OTHER, "heartbeat", 0});

   TAILQ_FOREACH(each, &queue.ready, ready_link) {
      if (each == running || !is_render_work(&each->job))
         continue;

      uint64_t since_ns = each->job.submit_ns;
      if (request_priority(each) > request_priority(running))
         keep_first(&first, (struct interruption){since_ns, INTERRUPT_FOR_QUEUE,
                                                  "priority", 0});
      else if (request_priority(each) == request_priority(running))
         keep_first(&first,
                    (struct interruption){slice_end_ns(since_ns),
                                          INTERRUPT_FOR_QUEUE, "timeslice", 0});
   }
   return first;
}

/* Returns the earliest GPU time at which work other than the batch `running` is
 * waiting for the render engine, whatever its priority, or NEVER if there is no
 * such work. That work can be another process's, the kernel's periodic check
 * that the GPU responds, or other work that this process has queued. If the
 * batch `running` cannot be preempted, the timeout after which the kernel
 * resets it starts at that time.
 */
static uint64_t
other_submit_ns(const struct request *running)
{
   uint64_t first_ns = options.rival_ns ? 0
                                        : MIN(running->job.forced_preemption_ns,
                                              heartbeat_time_ns(0));
   const struct request *each;

   TAILQ_FOREACH(each, &queue.ready, ready_link) {
      if (each != running && is_render_work(&each->job))
         first_ns = MIN(first_ns, each->job.submit_ns);
   }
   return first_ns;
}

/* Returns when and why the running batch will next be preempted or reset.
 *
 * A batch with preemption disabled ignores the kernel's request to preempt it,
 * and the kernel resets it when its preemption timeout expires: after 0.64 s on
 * Gen9 and Gen11, and 7.5 s on Gen12. Where the GuC firmware schedules the GPU,
 * the timeout starts when the firmware wants to preempt the batch. Where the
 * kernel schedules the GPU, the timeout starts as soon as any other context
 * submits work, because the kernel starts that timer every time it hands work
 * to the GPU (see set_preempt_timeout() in i915).
 */
struct interruption
preemption_next(const struct request *running)
{
   struct interruption wanted = preemption_wanted(running);
   if (!running->job.no_preempt || !is_preemptible(&running->job))
      return wanted;

   struct interruption reset = {heartbeat_time_ns(BEATS_TO_RESET),
                                INTERRUPT_BY_RESET, "heartbeat", 0};
   uint64_t asked_ns =
      sim.device->flags & DEVICE_GUC ? wanted.at_ns : other_submit_ns(running);
   uint64_t timeout_ns =
      sim.device->verx10 >= 120 ? GEN12_PREEMPT_TIMEOUT_NS : PREEMPT_TIMEOUT_NS;
   if (asked_ns != NEVER) {
      keep_first(&reset, (struct interruption){
                            MAX(asked_ns, running->job.start_ns) + timeout_ns,
                            INTERRUPT_BY_RESET, "preempt timeout", 0});
   }
   return reset;
}
