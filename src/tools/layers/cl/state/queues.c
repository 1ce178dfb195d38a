/* SPDX-License-Identifier: MIT */

#include "queues.h"

static struct id_map queues;

struct queue *
queue_add(cl_command_queue handle)
{
   return id_map_get(&queues, (uintptr_t)handle, sizeof(struct queue));
}

struct queue *
queue_find(cl_command_queue handle)
{
   return id_map_find(&queues, (uintptr_t)handle);
}

cl_command_queue
queue_of_event(cl_event event)
{
   cl_command_queue handle = NULL;
   if (event)
      next.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE,
                          sizeof(cl_command_queue), &handle, NULL);
   return handle;
}
