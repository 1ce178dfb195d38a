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

   /* Set by enqueue_end(). */
   struct queue *queue;
   cl_device_id device;
};

/* Call this before the real clEnqueue*() function. Returns the event argument
 * to pass to it. If the command is measured and the program did not ask for an
 * event, that is the layer's own. If "queue" is NULL, the queue is later found
 * from the event.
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

/* Like enqueue_commit(), for a transfer, map or fill. "flags" is a mask of enum
 * enqueue_flags.
 */
void enqueue_commit_memory(struct enqueue *enqueue, enum opencl_kind kind,
                           uint64_t size_B, unsigned flags);

/* Like enqueue_commit(), for work whose kernel details are unknown to the
 * layer, such as a native kernel or a command buffer.
 */
void enqueue_commit_opaque(struct enqueue *enqueue, const char *name);
