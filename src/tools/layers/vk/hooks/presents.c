/* SPDX-License-Identifier: MIT */

/* The hooks that acquire and present a swapchain's images. The time in these
 * calls is reported like that in GL's buffer swap, as time in which the GPU or
 * the display holds the program back.
 */

#include "capture/frame_clock.h"
#include "capture/workers.h"
#include "layers/vk/providers/frames.h"
#include "layers/vk/state/resources.h"
#include "layers/vk/state/signals.h"
#include "hook.h"

static uint64_t
end_swap_call(struct device *device, VkResult result)
{
   const struct lap lap = thread_time_lap();
   thread_time_charge(&lap, SPOOL_IN_SWAP, SPOOL_IN_SWAP);
   if (result == VK_ERROR_DEVICE_LOST) {
      queues_lock();
      device->is_lost = true;
      queues_unlock();
   }
   return lap.end_ns;
}

static void
begin_acquire(void)
{
   frame_clock_start(workers_leave_program());
}

static void
end_acquire(struct device *device, VkResult result, VkFence fence)
{
   const uint64_t end_ns = end_swap_call(device, result);
   if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
      return;
   device->holds_image = true;
   if (fence) {
      queues_lock();
      signals_set_fence(device, fence, signal_now(device, NULL, end_ns), NULL);
      queues_unlock();
   }
}

/* clang-format off */
RESULT_HOOK(vkAcquireNextImageKHR, begin_acquire(), end_acquire(owner, result, fence))
RESULT_HOOK(vkAcquireNextImage2KHR, begin_acquire(), end_acquire(owner, result, pAcquireInfo->fence))
RESULT_HOOK(vkWaitForPresentKHR, workers_leave_program(), end_swap_call(owner, result))
/* clang-format on */

/* Hooks vkQueuePresentKHR(). A window is identified by its surface, which stays
 * the same when the swapchain is recreated. A present to several swapchains
 * ends only one frame.
 */
static VkResult
present(struct device *device, const char *call, PFN_vkQueuePresentKHR next,
        VkQueue handle, const VkPresentInfoKHR *info)
{
   struct queue *queue = queue_of(device, handle);
   const uint64_t start_ns = workers_leave_program();
   const uint64_t surface =
      resource_get(device, TABLE_SWAPCHAINS, HANDLE_ID(info->pSwapchains[0]))
         .parent;
   struct submission *end =
      queue && device->session->options.frame_end == SPOOL_END_SWAP
         ? frames_before_end(queue, start_ns)
         : NULL;
   device->holds_image = false;
   thread_time_leave_profiler();

   const VkResult result = next(handle, info);
   const uint64_t end_ns = end_swap_call(device, result);
   thread_time_sums()->calls[SPOOL_IN_SWAP]++;
   frames_after_end(end, (uintptr_t)(surface ^ surface >> 32), end_ns);
   thread_time_leave_profiler();
   return result;
}

FUNCTION_HOOK(vkQueuePresentKHR, present)
