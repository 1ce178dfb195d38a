/* SPDX-License-Identifier: MIT */

/*
 * What the hook of every clEnqueue* function does around the runtime's call:
 *
 *    struct enqueue enqueue;
 *    event = enqueue_begin(&enqueue, "clEnqueueX", queue, event);
 *    result = next.clEnqueueX(queue, ..., event);
 *    if (enqueue_end(&enqueue, result)) {
 *       ... describe the command in enqueue.command ...
 *       enqueue_commit(&enqueue, blocking);
 *    }
 *
 * The arguments are looked at only after the runtime has accepted them.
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

/* Returns the event argument to pass to the runtime. The queue may be NULL if
 * only the event tells it.
 */
cl_event *enqueue_begin(struct enqueue *enqueue, const char *call,
                        cl_command_queue queue, cl_event *event);

bool enqueue_end(struct enqueue *enqueue, cl_int result);
void enqueue_commit(struct enqueue *enqueue, bool is_blocking);

enum enqueue_flags {
   ENQUEUE_BLOCKING = 1 << 0,
   ENQUEUE_HOST_MEMORY = 1 << 1,
};

/* The flags of a command on the program's own memory. */
static inline unsigned
enqueue_host_flags(cl_bool blocking)
{
   return ENQUEUE_HOST_MEMORY | (blocking ? ENQUEUE_BLOCKING : 0);
}

/* Describes and commits a transfer, map or fill. */
void enqueue_commit_memory(struct enqueue *enqueue, enum opencl_kind kind,
                           uint64_t size_B, unsigned flags);

/* Commits kernels that the layer cannot see into. */
void enqueue_commit_opaque(struct enqueue *enqueue, const char *name);
