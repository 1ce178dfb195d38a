/* SPDX-License-Identifier: MIT */

#pragma once

#include "runtime.h"

/* If the program creates a queue with a property list of more elements than
 * this, the layer passes the list on unchanged, without enabling profiling.
 */
#define QUEUE_MAX_PROPERTIES 65

struct pending;

struct pending_list {
   struct pending *first;
   struct pending *last;
};

/* What the layer knows about a command queue. Protected by the layer's lock. */
struct queue {
   cl_command_queue handle;
   uint64_t id;
   cl_device_id device;
   cl_platform_id platform;
   /* How many references to the queue the program holds. */
   unsigned references;
   bool is_out_of_order;

   /* The layer enabled profiling on this queue and the program did not, so the
    * program's queries are answered as if it were off.
    */
   bool hides_profiling;
   /* The program created the queue from a property list, to which the layer
    * added profiling. "properties" then holds the original list with its
    * terminator, to answer the program's queries.
    */
   bool has_property_list;
   size_t property_count;
   cl_queue_properties properties[QUEUE_MAX_PROPERTIES];

   /* "pending" lists the queue's commands that have not yet been seen to
    * finish. While it has any, is_busy is set and next_busy links the queue
    * into pending.c's list of queues to poll.
    */
   struct pending_list pending;
   struct queue *next_busy;
   bool is_busy;
};

/* Both functions return the layer's data for a queue, and the caller holds the
 * layer's lock. queue_add() creates the data if necessary, and returns NULL if
 * out of memory. queue_find() returns NULL if the layer did not see the queue
 * being created.
 */
struct queue *queue_add(cl_command_queue handle);
struct queue *queue_find(cl_command_queue handle);

/* Returns the event's queue, or NULL for a user event or an invalid event. */
cl_command_queue queue_of_event(cl_event event);
