/* SPDX-License-Identifier: MIT */

#pragma once

#include "runtime.h"

/* A longer list of properties is passed on as it is. */
#define QUEUE_MAX_PROPERTIES 65

struct pending;

struct pending_list {
   struct pending *first;
   struct pending *last;
};

/* Guarded by the layer's lock. */
struct queue {
   cl_command_queue handle;
   uint64_t id;
   cl_device_id device;
   cl_platform_id platform;
   unsigned references; /* the program's */
   bool is_out_of_order;

   /* Set if the profiling bit is ours. The program's list is then kept, with
    * its terminator, if it made the queue from a list.
    */
   bool hides_profiling;
   bool has_property_list;
   size_t property_count;
   cl_queue_properties properties[QUEUE_MAX_PROPERTIES];

   /* These belong to pending.c. */
   struct pending_list pending;
   struct queue *next_busy;
   bool is_busy;
};

/* Both need the lock. NULL without memory, or for a queue that the layer did
 * not see being made.
 */
struct queue *queue_add(cl_command_queue handle);
struct queue *queue_find(cl_command_queue handle);

/* NULL for a user event, and for an invalid one. */
cl_command_queue queue_of_event(cl_event event);
