/* SPDX-License-Identifier: MIT */

/*
 * The steps that are common to the hooks of all clEnqueue*() functions. A hook
 * looks like this:
 *
 *    struct enqueue enqueue;
 *    event = enqueue_begin(&enqueue, "clEnqueueX", queue, event);
 *    result = next.clEnqueueX(queue, ..., event);
 *    if (enqueue_end(&enqueue, result)) {
 *       ... describe the command in enqueue.command ...
 *       enqueue_commit(&enqueue, blocking);
 *    }
 *
 * A hook reads the program's arguments only after the runtime has accepted
 * them, so invalid arguments cannot crash the layer.
 */

#pragma once

#include "layers/cl/providers/pending.h"

struct enqueue {
   struct command command;
   bool is_measured;
   cl_command_queue handle;
   cl_event *programs_event;

   /* The layer's data for the command's queue, and that queue's device. Both
    * are valid only after enqueue_end() has returned true.
    */
   struct queue *queue;
   cl_device_id device;
};

/* Call this before the real clEnqueue*() function, and pass the returned
 * pointer to that function in place of "event". The command's times are read
 * from an event, so if the program passed NULL and the command is to be
 * measured, the layer supplies a place for one in "enqueue". If "queue" is
 * NULL, the queue is later found from the event.
 */
cl_event *enqueue_begin(struct enqueue *enqueue, const char *call,
                        cl_command_queue queue, cl_event *event);

bool enqueue_end(struct enqueue *enqueue, cl_int result);
void enqueue_commit(struct enqueue *enqueue, bool is_blocking);

enum enqueue_flags {
   ENQUEUE_BLOCKING = 1 << 0,
   ENQUEUE_HOST_MEMORY = 1 << 1,
};

/* Returns the flags for a command that reads or writes the program's memory. */
static inline unsigned
enqueue_host_flags(cl_bool blocking)
{
   return ENQUEUE_HOST_MEMORY | (blocking ? ENQUEUE_BLOCKING : 0);
}

/* Records a transfer, map or fill of size_B bytes that the runtime has
 * accepted. Its times are added when it finishes. "flags" is a mask of enum
 * enqueue_flags.
 */
void enqueue_commit_memory(struct enqueue *enqueue, enum opencl_kind kind,
                           uint64_t size_B, unsigned flags);

/* Records a command that the runtime has accepted, but whose work the layer
 * cannot look into, such as a native kernel or a command buffer. The profile
 * shows it as a kernel called "name", without work sizes.
 */
void enqueue_commit_opaque(struct enqueue *enqueue, const char *name);
