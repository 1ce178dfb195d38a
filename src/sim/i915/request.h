/* SPDX-License-Identifier: MIT */

/* A request is the kernel's record of one job for the GPU. It holds references
 * to the job's context and buffers, and has a fence that signals when the job
 * is done.
 */

#pragma once

#include "gpu/gpu.h"
#include "i915/context.h"
#include "i915/fence.h"

#include <sys/queue.h>

struct request {
   TAILQ_ENTRY(request) link, ready_link;

   /* The request's place in line. Among requests that wait for no fence and
    * have equal priority, the lowest number runs first. It is 0 until the
    * request is queued.
    */
   uint64_t position;

   struct job job;

   /* The context that submitted the request. NULL if the request is the
    * kernel's own or belongs to another process.
    */
   struct context *context;

   struct fence *fence;

   /* The number of fences that must still signal before the request can run. */
   unsigned blockers;

   /* On Gen7 the kernel checks a batch's commands and has the GPU run a copy,
    * so that the program cannot change them afterwards. This is that copy, or
    * NULL if none was made.
    */
   uint32_t *shadow;
};

/* Creates the kernel's record of one job for the GPU, to run on `slot`, one of
 * the context's engines. Pass NULL for `context` and `slot` if the job is the
 * kernel's own or belongs to another process.
 */
struct request *request_create(enum job_kind kind, struct context *context,
                               struct slot *slot);

/* Keeps `request`, a job for the GPU, from starting until the fence has
 * signalled. It does not block the caller. A NULL fence has no effect.
 */
void request_await(struct request *request, struct fence *fence);

/* Adds the request, a job for the GPU, to a sequence of requests that run in
 * order, such as one context's batches. *last is the fence of the sequence's
 * latest request: the new request waits for that fence, and *last is then set
 * to the new request's fence.
 */
void request_append(struct request *request, struct fence **last);

int64_t request_priority(const struct request *request);
void request_free(struct request *request);
