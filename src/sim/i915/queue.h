/* SPDX-License-Identifier: MIT */

/* The queue of unfinished requests (batches and other jobs for the GPU), and
 * the choice of which runs next.
 *
 * Up to Gen7.5, requests run in the order of submission. From Gen8, only the
 * requests for one engine of one context keep their order. Two other requests
 * keep their order only if one waits for the other's fence, or if they use the
 * same buffer, one of them writes it, and the later one did not list it with
 * EXEC_OBJECT_ASYNC. From Gen9, requests also share the GPU in time slices, so
 * they can finish out of order.
 */

#pragma once

#include "i915/request.h"

struct queue {
   /* All unfinished requests (batches and other jobs for the GPU), in the order
    * of submission.
    */
   TAILQ_HEAD(, request) requests;

   /* The requests (batches and other jobs for the GPU) that are not waiting for
    * any fence, sorted by their `position` member. A request waits for the
    * previous one that was submitted to the same engine of the same context. So
    * each such engine has at most one request here, and this list stays short
    * however many are queued.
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
 * free at the GPU time at_ns, or NULL if the queue is empty. The simulation can
 * lag behind the program, so the queue may hold only requests that were
 * submitted after at_ns. One of those is then returned, and the caller must not
 * start it before its job.submit_ns.
 */
struct request *queue_pick(uint64_t at_ns);
