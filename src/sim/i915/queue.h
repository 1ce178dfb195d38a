/* SPDX-License-Identifier: MIT */

/* The queue of unfinished requests (batches and other jobs for the GPU), and
 * the choice of which runs next.
 *
 * Up to Gen7.5, requests run in the order of submission. From Gen8, only the
 * requests for one engine of one context keep their order. Others are ordered
 * only by fences, and by shared buffers that lack EXEC_OBJECT_ASYNC. From Gen9
 * they also share the GPU in time slices, so they can finish out of order.
 */

#pragma once

#include "i915/request.h"

struct queue {
   /* All unfinished requests (batches and other jobs for the GPU), in the order
    * of submission.
    */
   TAILQ_HEAD(, request) requests;

   /* The requests that are not waiting for any fence, sorted by `position`.
    * Each engine of a context has at most one request here, so this list stays
    * short however many are queued.
    */
   TAILQ_HEAD(, request) ready;
   uint64_t last_position;
   struct request *running;

   /* The numbers of batches that have been submitted and that have finished. */
   uint64_t submitted, retired;
};

extern struct queue queue;

void queue_init(void);
void queue_add(struct request *request);

/* Removes a finished request (a batch or other job for the GPU) from the queue,
 * and signals its fence. Requests that were waiting only for that fence become
 * ready to run.
 */
void queue_remove(struct request *request);

/* Moves a request to the end of the list of those that are ready to run. The
 * scheduler does this to a request that it has preempted.
 */
void queue_defer(struct request *request);

/* Keeps `request`, a job for the GPU, from starting until every job that is now
 * queued has finished. It does not block the caller.
 */
void queue_await_all(struct request *request);

/* Returns the request (a batch or other job) to run next if the GPU becomes
 * free at the GPU time at_ns, or NULL if the queue is empty. If nothing had
 * been submitted by at_ns, the result is a request with a later submit_ns.
 */
struct request *queue_pick(uint64_t at_ns);
