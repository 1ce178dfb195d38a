/* SPDX-License-Identifier: MIT */

/* The requests that have not finished, and which of them runs next. */

#pragma once

#include "i915/request.h"

struct queue {
   /* In the order of submission, except that a preempted one goes last. */
   TAILQ_HEAD(, request) requests;
   struct request *running;
   uint64_t submitted, retired; /* numbers of batches */
};

extern struct queue queue;

/* Makes the request wait for all that is queued now. */
void queue_await_all(struct request *request);
/* The request to run if the GPU falls free at that time, which may be one that
 * is submitted later. NULL if the queue is empty.
 */
struct request *queue_pick(uint64_t at_ns);
