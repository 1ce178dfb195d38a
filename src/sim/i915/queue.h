/* SPDX-License-Identifier: MIT */

/* The requests that have not finished, and which of them runs next. */

#pragma once

#include "i915/request.h"

struct queue {
   TAILQ_HEAD(, request) requests; /* in the order of submission */
   /* Those that wait for no fence, by turn. A slot has at most one here, so
    * this list stays short however long the queue is.
    */
   TAILQ_HEAD(, request) ready;
   uint64_t last_position;
   struct request *running;
   uint64_t submitted, retired; /* numbers of batches */
};

extern struct queue queue;

void queue_init(void);
void queue_add(struct request *request);
/* Signals its fence, which may make others ready. */
void queue_remove(struct request *request);
/* Puts a request that is ready behind all others. */
void queue_defer(struct request *request);
/* Makes the request wait for all that is queued now. */
void queue_await_all(struct request *request);
/* The request to run if the GPU falls free at that time, which may be one that
 * is submitted later. NULL if the queue is empty.
 */
struct request *queue_pick(uint64_t at_ns);
