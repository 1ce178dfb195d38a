/* SPDX-License-Identifier: MIT */

/*
 * The list of driver batches that contain MI_REPORT_PERF_COUNT commands. While
 * the GPU may still run one of them, the counter hardware (the OA unit) must
 * stay on and keep its metric set. struct oa_stream_owner has the only such
 * list, and holds its lock around every call below.
 */

#ifndef OA_BATCH_QUEUE_H
#define OA_BATCH_QUEUE_H

#include "util/list.h"
#include "util/simple_mtx.h"

#include "oa_fence.h"

/* A GL context whose batches need the counter hardware to stay on, with the
 * callbacks for waiting for them. It must outlive those batches.
 */
struct oa_submitter {
   const struct oa_fence_ops *fences;
   struct oa_driver *driver;

   unsigned batch_count;
   unsigned unsubmitted_count;

   /* How many of this GL context's unsubmitted batches are in the middle of
    * being submitted. While this is not 0, the context's own thread must not
    * wait for all queued batches, because it would be waiting for a submission
    * that it has yet to complete.
    */
   unsigned submitting_count;
};

struct oa_batch_queue {
   struct list_head batches;
};

struct oa_stream_batch;

void oa_batch_queue_init(struct oa_batch_queue *queue);

/* Records that a batch, which is still being built, needs the counter hardware
 * to stay on until it has run. On success the queue takes over the caller's
 * reference to the fence. Returns NULL if out of memory.
 */
struct oa_stream_batch *oa_batch_queue_add(struct oa_batch_queue *queue,
                                           struct oa_submitter *submitter,
                                           struct oa_fence *fence);
void oa_batch_queue_before_submit(struct oa_stream_batch *batch,
                                  int64_t issued_ticks);
void oa_batch_queue_after_submit(struct oa_stream_batch *batch);
void oa_batch_queue_remove(struct oa_stream_batch *batch);

bool oa_batch_queue_is_empty(const struct oa_batch_queue *queue);

/* Returns the GPU time at which the oldest batch in the queue was submitted, or
 * INT64_MAX if none has been.
 */
int64_t oa_batch_queue_oldest_issued_ticks(const struct oa_batch_queue *queue);

/* Returns whether a batch in the queue has been submitted, or is being
 * submitted, and has not finished. If "submitter" is not NULL, only that GL
 * context's batches count.
 */
bool oa_batch_queue_is_busy(struct oa_batch_queue *queue,
                            const struct oa_submitter *submitter);

/* Waits until the GPU has finished all submitted batches, or until
 * *deadline_ns. The caller holds "lock", which is released during the wait.
 * That lock guards *deadline_ns, which another thread may change meanwhile. The
 * caller must keep the contexts that submitted the batches from being
 * destroyed.
 */
void oa_batch_queue_wait(struct oa_batch_queue *queue, simple_mtx_t *lock,
                         const int64_t *deadline_ns);

#endif
