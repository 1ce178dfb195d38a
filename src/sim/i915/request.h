/* SPDX-License-Identifier: MIT */

/* A request: a job for the GPU, with the objects that it keeps alive. */

#pragma once

#include "gpu/gpu.h"
#include "i915/context.h"
#include "i915/fence.h"

#include <sys/queue.h>

struct request {
   TAILQ_ENTRY(request) link;
   struct job job;
   struct context *context; /* NULL for the kernel's or another process's */
   struct fence *fence;
   uint32_t *shadow; /* the command parser's copy of the batch */
};

struct request *request_create(enum job_kind kind, struct context *context);
/* Signals the fence and frees the request. */
void request_retire(struct request *request);
