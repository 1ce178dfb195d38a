/* SPDX-License-Identifier: MIT */

#include "queue.h"

#include <errno.h>

struct queue *
queue_of(const struct device *device, VkQueue handle)
{
   struct queue *queue = device->queues;
   while (queue && queue->handle != handle)
      queue = queue->next;
   return queue;
}

void
queue_add(struct device *device, VkQueue handle, uint32_t family,
          uint32_t index)
{
   if (!handle || queue_of(device, handle))
      return;

   struct queue *queue = calloc(1, sizeof(*queue));
   if (!queue) {
      device->session->error = ENOMEM;
      return;
   }
   queue->next = device->queues;
   queue->device = device;
   queue->handle = handle;
   queue->family_index = family;
   queue->index = index;
   queue->family = device_family(device, family);
   device->queues = queue;
}
