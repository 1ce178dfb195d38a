/* SPDX-License-Identifier: MIT */

/* A request: a job for the GPU, with the objects that it keeps alive. */

#pragma once

#include "gpu/gpu.h"
#include "i915/context.h"
#include "i915/fence.h"

#include <sys/queue.h>

struct request {
   TAILQ_ENTRY(request) link, ready_link;
   uint64_t position; /* its place in the queue; 0 until it is queued */
   struct job job;
   struct context *context; /* NULL for the kernel's or another process's */
   struct fence *fence;
   unsigned blockers; /* fences that it still waits for */
   uint32_t *shadow;  /* the command parser's copy of the batch */
};

/* The context and its slot may both be NULL. */
struct request *request_create(enum job_kind kind, struct context *context,
                               struct slot *slot);
/* Keeps it from running until the fence, which may be NULL, has signalled. */
void request_await(struct request *request, struct fence *fence);
/* Makes it the last of the timeline whose last fence is kept in `last`. */
void request_append(struct request *request, struct fence **last);

int64_t request_priority(const struct request *request);
void request_free(struct request *request);
