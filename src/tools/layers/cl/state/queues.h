/* SPDX-License-Identifier: MIT */

#pragma once

#include "runtime.h"

/* If the program's property list is longer than this, the layer passes it on
 * unchanged, without enabling profiling.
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
   unsigned references; /* how many the program has */
   bool is_out_of_order;

   /* hides_profiling is set if the layer enabled profiling and the program did
    * not. If the program created such a queue from a property list, the
    * original list and its terminator are kept here, to answer the program's
    * queries.
    */
   bool hides_profiling;
   bool has_property_list;
   size_t property_count;
   cl_queue_properties properties[QUEUE_MAX_PROPERTIES];

   /* Only pending.c uses these. */
   struct pending_list pending;
   struct queue *next_busy;
   bool is_busy;
};

/* The caller of either holds the layer's lock. queue_add() returns NULL if out
 * of memory. queue_find() returns NULL if the layer did not see the queue being
 * created.
 */
struct queue *queue_add(cl_command_queue handle);
struct queue *queue_find(cl_command_queue handle);

/* Returns the event's queue, or NULL for a user event or an invalid event. */
cl_command_queue queue_of_event(cl_event event);
