/* SPDX-License-Identifier: MIT */

#include "signals.h"

/* A timeline semaphore is a counter that GPU work raises to given values. For
 * this many of its latest values, the layer remembers which work sets them. A
 * wait for an earlier value is treated as a wait for the oldest value that is
 * remembered.
 */
#define KEPT_VALUES 16

struct fence {
   struct signal signal;
   struct submission *user;
};

struct timeline {
   uint64_t values[KEPT_VALUES];
   struct signal signals[KEPT_VALUES];
   uint64_t count;
};

struct signal
signal_now(const struct device *device, struct queue *queue, uint64_t time_ns)
{
   return (struct signal){queue, queue ? queue->last_serial : 0,
                          device->session->frames_ended, time_ns,
                          device->holds_image};
}

void
signals_set_fence(struct device *device, VkFence fence, struct signal signal,
                  struct submission *user)
{
   struct fence *entry =
      fence ? id_map_get(&device->fences, HANDLE_ID(fence), sizeof(*entry))
            : NULL;
   if (!entry)
      return;

   /* The layer may still be polling this fence for an earlier submit
    * (entry->user), because exporting a fence can reset it without a call of
    * vkResetFences(). Detach the fence from that submit, since it will signal
    * the end of different work.
    */
   if (entry->user)
      entry->user->fence = VK_NULL_HANDLE;
   *entry = (struct fence){signal, user};
   if (user)
      user->fence = fence;
}

struct signal
signals_of_fence(const struct device *device, VkFence fence)
{
   const struct fence *entry = id_map_find(&device->fences, HANDLE_ID(fence));
   return entry ? entry->signal : (struct signal){0};
}

void
signals_remove_fence(struct device *device, VkFence fence)
{
   const struct fence *entry = id_map_find(&device->fences, HANDLE_ID(fence));
   if (entry && entry->user)
      entry->user->fence = VK_NULL_HANDLE;
   id_map_remove(&device->fences, HANDLE_ID(fence));
}

void
signals_release_fence(struct submission *submission)
{
   if (submission->owns_fence || !submission->fence)
      return;
   struct fence *entry = id_map_find(&submission->queue->device->fences,
                                     HANDLE_ID(submission->fence));
   entry->user = NULL;
   submission->fence = VK_NULL_HANDLE;
}

void
signals_set_semaphore(struct device *device, VkSemaphore semaphore,
                      uint64_t value, struct signal signal)
{
   /* A value of 0 means a binary semaphore, which is ignored. A timeline
    * semaphore cannot be signalled with 0.
    */
   struct timeline *timeline =
      value ? id_map_get(&device->semaphores, HANDLE_ID(semaphore),
                         sizeof(*timeline))
            : NULL;
   if (timeline) {
      timeline->values[timeline->count % KEPT_VALUES] = value;
      timeline->signals[timeline->count++ % KEPT_VALUES] = signal;
   }
}

struct signal
signals_of_semaphore(const struct device *device, VkSemaphore semaphore,
                     uint64_t value)
{
   const struct timeline *timeline =
      id_map_find(&device->semaphores, HANDLE_ID(semaphore));
   struct signal found = {0};
   uint64_t least = UINT64_MAX;
   for (unsigned i = 0; timeline && i < KEPT_VALUES && i < timeline->count;
        i++) {
      if (timeline->values[i] >= value && timeline->values[i] <= least) {
         least = timeline->values[i];
         found = timeline->signals[i];
      }
   }
   return found;
}
