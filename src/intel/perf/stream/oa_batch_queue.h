/* SPDX-License-Identifier: MIT */

/*
 * The drivers' batches that hold report commands. While the GPU may still run
 * one, the OA unit must stay on, with the same set. The stream's owner has the
 * one queue, and holds its lock around every call.
 */

#ifndef OA_BATCH_QUEUE_H
#define OA_BATCH_QUEUE_H

#include "util/list.h"
#include "util/simple_mtx.h"

#include "oa_fence.h"

/* A context that builds batches. It must outlast them. */
struct oa_submitter {
   const struct oa_fence_ops *fences;
   struct oa_driver *driver;

   unsigned batch_count;
   unsigned unsubmitted_count;
   unsigned submitting_count; /* of those; it cannot wait for them itself */
};

struct oa_batch_queue {
   struct list_head batches;
};

struct oa_stream_batch;

void oa_batch_queue_init(struct oa_batch_queue *queue);

/* On success it takes over the reference to the fence. */
struct oa_stream_batch *oa_batch_queue_add(struct oa_batch_queue *queue,
                                           struct oa_submitter *submitter,
                                           struct oa_fence *fence);
void oa_batch_queue_before_submit(struct oa_stream_batch *batch,
                                  int64_t issued_ticks);
void oa_batch_queue_after_submit(struct oa_stream_batch *batch);
void oa_batch_queue_remove(struct oa_stream_batch *batch);

bool oa_batch_queue_is_empty(const struct oa_batch_queue *queue);

/* Of those that were submitted; INT64_MAX if none was. */
int64_t oa_batch_queue_oldest_issued_ticks(const struct oa_batch_queue *queue);

/* Whether the GPU may still run one that this submitter has submitted; with
 * NULL, one that any has.
 */
bool oa_batch_queue_is_busy(struct oa_batch_queue *queue,
                            const struct oa_submitter *submitter);

/* Waits until it is not, with "lock" let go meanwhile. The caller keeps the
 * submitters from going away. It gives up at *deadline_ns, which "lock" guards,
 * and which may change during the wait.
 */
void oa_batch_queue_wait(struct oa_batch_queue *queue, simple_mtx_t *lock,
                         const int64_t *deadline_ns);

#endif
