/* SPDX-License-Identifier: MIT */

/*
 * The hooks for the calls in which the program waits. They work out what it is
 * waiting for, which decides how the time is reported.
 *
 * The same vkWaitForFences() can have three causes:
 *
 * - The program has run ahead, and waits for an earlier frame. GL does that
 *   inside its swap, so this counts as a swap, where the GPU or the display
 *   sets the pace.
 * - The program needs the work that it has just submitted. This counts as a
 *   wait for the GPU.
 * - The work cannot start, or has not even been submitted, until another thread
 *   acts. The time until then counts as the program's own sleep.
 */

#include "capture/clock.h"
#include "capture/frame_clock.h"
#include "capture/thread_id.h"
#include "capture/workers.h"
#include "layers/vk/providers/frames.h"
#include "layers/vk/providers/pending.h"
#include "layers/vk/state/signals.h"
#include "hook.h"

/* A thread that polls a fence or semaphore again this soon after finding it not
 * ready counts as waiting in a loop.
 */
#define SPIN_NS (100 * NS_PER_US)

struct wait {
   struct device *device;
   const char *call;
   VkResult result;
   struct lap lap;
   struct signal signal; /* The latest work that the call has waited for. */
};

/* The thread's current series of polls that found a fence or semaphore not
 * ready. A program that polls in a loop is waiting, so the whole series counts
 * as one wait.
 */
static _Thread_local struct {
   /* When the thread began polling in a loop, or 0 if its last wait was not a
    * poll that found a fence or semaphore not ready.
    */
   uint64_t start_ns;

   uint64_t end_ns;
} spin;

static void
begin_wait(void)
{
   workers_leave_program();
   spin.start_ns = 0;
}

/* Call this when the driver returns from a call in which the program waited. It
 * returns a description of that wait, and takes queues_lock(), which end_wait()
 * releases.
 */
static struct wait
return_from_driver(struct device *device, const char *call, VkResult result)
{
   const struct wait wait = {device, call, result, thread_time_lap(), {0}};
   queues_lock();
   device->is_lost |= result == VK_ERROR_DEVICE_LOST;
   return wait;
}

static void
take_later(struct wait *wait, struct signal signal)
{
   if (signal.submitted_ns > wait->signal.submitted_ns)
      wait->signal = signal;
}

static enum spool_activity
activity_of(const struct wait *wait)
{
   const struct signal *signal = &wait->signal;
   if (!signal->queue || (signal->frame < wait->device->session->frames_ended &&
                          signal->serial < signal->queue->last_serial))
      return SPOOL_IN_SWAP;

   /* If the awaited work was submitted after a swapchain image was acquired, it
    * may itself wait for the display to release that image, so the GPU need not
    * be the cause of this wait. In that case return SPOOL_IN_GPU instead of
    * SPOOL_IN_WAIT. The profiler later compares SPOOL_IN_GPU time with the
    * measured GPU time, and reports the excess as idle time.
    */
   return signal->follows_acquire && !wait->device->is_software ? SPOOL_IN_GPU
                                                                : SPOOL_IN_WAIT;
}

/* Returns the time at which another thread submitted or unblocked the awaited
 * work, or 0 if that was before the wait began. Until that time, this thread
 * was waiting for the other thread and not for the GPU.
 */
static uint64_t
release_of(const struct wait *wait)
{
   const uint64_t start_ns = wait->lap.end_ns - wait->lap.ns;
   const uint64_t signalled_ns = wait->device->last_host_signal_ns;
   uint64_t released_ns = wait->signal.submitted_ns;
   if (!released_ns)
      return wait->lap.end_ns;
   if (signalled_ns > released_ns && signalled_ns < wait->lap.end_ns)
      released_ns = signalled_ns;
   if (released_ns > wait->lap.end_ns)
      return wait->lap.end_ns;
   return released_ns > start_ns ? released_ns : 0;
}

static void
charge(const struct wait *wait, enum spool_activity activity,
       uint64_t released_ns)
{
   struct lap lap = wait->lap;
   if (released_ns) {
      const uint64_t asleep_ns = lap.ns - (lap.end_ns - released_ns);
      workers_charge_program(&(struct lap){
         .end_ns = released_ns, .ns = asleep_ns, .blocked_ns = asleep_ns});
      lap.ns -= asleep_ns;
   }
   if (activity == SPOOL_IN_WAIT)
      culprits_charge(&(struct timed_call){.name = wait->call,
                                           .activity = activity,
                                           .number = SPOOL_NO_CALL_NUMBER},
                      lap.ns);
   else
      thread_time_sums()->ns[activity] += lap.ns;
}

/* Call this after a wait in a program that has not ended a frame, or whose
 * device is lost. It stores the wait's times in the submit that was waited for,
 * so that the profile shows the wait with that work. It also writes the
 * measurements of all finished work at once, because the program may exit or
 * crash as soon as it has its results.
 */
static void
write_rows_after(const struct wait *wait, uint64_t released_ns)
{
   struct submission *awaited =
      wait->signal.queue && wait->result == VK_SUCCESS
         ? pending_find(wait->signal.queue, wait->signal.serial)
         : NULL;
   const uint64_t start_ns =
      spin.start_ns ? spin.start_ns : wait->lap.end_ns - wait->lap.ns;
   if (awaited && !awaited->wait.start_ns)
      awaited->wait = (struct host_wait){start_ns, wait->lap.end_ns - start_ns,
                                         released_ns, thread_id()};
   pending_collect(wait->device);
}

static void
end_wait(const struct wait *wait)
{
   struct device *device = wait->device;
   const struct spool_session *session = device->session;
   const uint64_t released_ns = release_of(wait);
   const enum spool_activity activity = activity_of(wait);

   /* SPOOL_END_FINISH means that the user wants each glFinish() to end a frame.
    * The equivalent in Vulkan is a successful wait for the device's most
    * recently submitted work, which leaves the GPU idle.
    */
   const bool ends_frame = session->options.frame_end == SPOOL_END_FINISH &&
                           wait->result != VK_TIMEOUT &&
                           wait->result != VK_NOT_READY &&
                           device->frame.is_open && wait->signal.queue &&
                           wait->signal.serial == device->last_work_serial;
   if (!session->frames_ended || device->is_lost)
      write_rows_after(wait, released_ns);
   queues_unlock();

   charge(wait, activity, released_ns);
   if (ends_frame) {
      const uint64_t end_ns = thread_time_leave_profiler();
      const uint64_t start_ns = wait->lap.end_ns - wait->lap.ns;
      frames_after_end(
         frames_before_end(wait->signal.queue, start_ns > frame_clock_start_ns()
                                                  ? start_ns
                                                  : end_ns),
         (uintptr_t)device, end_ns);
   }
   spin.end_ns = thread_time_leave_profiler();
}

static void
wait_for_fences(struct wait wait, uint32_t count, const VkFence *fences)
{
   for (uint32_t i = 0; i < count; i++)
      take_later(&wait, signals_of_fence(wait.device, fences[i]));
   end_wait(&wait);
}

static void
wait_for_semaphores(struct wait wait, const VkSemaphoreWaitInfo *info)
{
   for (uint32_t i = 0; i < info->semaphoreCount; i++)
      take_later(&wait, signals_of_semaphore(wait.device, info->pSemaphores[i],
                                             info->pValues[i]));
   end_wait(&wait);
}

/* Accounts for the time of vkQueueWaitIdle() on the queue `handle`, or of
 * vkDeviceWaitIdle(), which waits for all queues, if `handle` is NULL.
 */
static void
wait_for_queue(struct wait wait, VkQueue handle)
{
   for (struct queue *queue = wait.device->queues; queue; queue = queue->next) {
      if (!handle || queue->handle == handle)
         take_later(&wait, queue->last_signal);
   }
   end_wait(&wait);
}

/* Call this before polling a fence or a semaphore. It starts timing a new wait,
 * unless the thread is polling in a loop. In a loop, the earlier wait
 * continues, so that the time between two polls counts as waiting too. The
 * thread counts as looping if its last poll found the object not ready at most
 * SPIN_NS ago, and the layer has timed no other call since.
 */
static void
begin_poll(void)
{
   if (!spin.start_ns || thread_laps.start_ns != spin.end_ns ||
       now_ns() - spin.end_ns > SPIN_NS)
      begin_wait();
}

static void
end_poll(const struct wait *wait)
{
   end_wait(wait);
   if (wait->result != VK_NOT_READY)
      spin.start_ns = 0;
   else if (!spin.start_ns)
      spin.start_ns = wait->lap.end_ns - wait->lap.ns;
}

static void
poll_fence(struct wait wait, VkFence fence)
{
   wait.signal = signals_of_fence(wait.device, fence);
   end_poll(&wait);
}

/* Accounts for the time of vkGetSemaphoreCounterValue(), which has read a
 * timeline semaphore's counter into *value. The call does not say which value
 * the program is waiting for. So it is treated as a poll that found the
 * semaphore not ready if submitted work will raise the counter further.
 */
static void
poll_semaphore(struct wait wait, VkSemaphore semaphore, const uint64_t *value)
{
   if (wait.result == VK_SUCCESS) {
      wait.signal = signals_of_semaphore(wait.device, semaphore, *value + 1);
      if (wait.signal.submitted_ns)
         wait.result = VK_NOT_READY;
      else
         wait.signal = signals_of_semaphore(wait.device, semaphore, *value);
   }
   end_poll(&wait);
}

#define RETURNED return_from_driver(owner, call, result)

/* clang-format off */
RESULT_HOOK(vkWaitForFences, begin_wait(), wait_for_fences(RETURNED, fenceCount, pFences))
RESULT_HOOK(vkGetFenceStatus, begin_poll(), poll_fence(RETURNED, fence))
RESULT_HOOK(vkGetSemaphoreCounterValue, begin_poll(), poll_semaphore(RETURNED, semaphore, pValue))
RESULT_HOOK(vkWaitSemaphores, begin_wait(), wait_for_semaphores(RETURNED, pWaitInfo))
RESULT_HOOK(vkQueueWaitIdle, begin_wait(), wait_for_queue(RETURNED, queue))
RESULT_HOOK(vkDeviceWaitIdle, begin_wait(), wait_for_queue(RETURNED, NULL))
RESULT_HOOK(vkSignalSemaphore, owner->last_host_signal_ns = now_ns(), )
RESULT_HOOK(vkSetEvent, owner->last_host_signal_ns = now_ns(), )
/* clang-format on */

static void
end_query_wait(const char *call)
{
   culprits_charge(&(struct timed_call){.name = call,
                                        .activity = SPOOL_IN_WAIT,
                                        .number = SPOOL_NO_CALL_NUMBER},
                   thread_time_lap().ns);
}

RESULT_HOOK(vkGetQueryPoolResults, begin_wait(), end_query_wait(call))

/* The program is about to reset or destroy these fences. The layer learns from
 * them that a submission has finished, so it reads them one last time.
 */
static void
release_fences(struct device *device, uint32_t count, const VkFence *fences)
{
   queues_lock();
   for (uint32_t i = 0; i < count; i++) {
      struct queue *queue = signals_of_fence(device, fences[i]).queue;
      if (queue)
         pending_poll(queue);
      signals_remove_fence(device, fences[i]);
   }
   queues_unlock();
}

static void
forget_semaphore(struct device *device, VkSemaphore semaphore)
{
   queues_lock();
   id_map_remove(&device->semaphores, HANDLE_ID(semaphore));
   queues_unlock();
}

BEFORE_HOOK(vkResetFences, release_fences(owner, fenceCount, pFences))
BEFORE_HOOK(vkDestroyFence, release_fences(owner, 1, &fence))
BEFORE_HOOK(vkDestroySemaphore, forget_semaphore(owner, semaphore))
