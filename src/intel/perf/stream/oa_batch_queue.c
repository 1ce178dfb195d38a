/* SPDX-License-Identifier: MIT */

#include "oa_batch_queue.h"

#include <stdlib.h>

#include "util/os_time.h"

/* How often a waiting thread checks whether another thread has finished
 * submitting its batch.
 */
#define SUBMIT_WAIT_US 1000

/* A wait for a fence wakes up this often, to see whether another thread has
 * shortened its deadline because the machine is about to suspend.
 */
#define FENCE_WAIT_NS 100000000

enum batch_state {
   BATCH_BUILDING,

   /* The kernel may have the batch already, but its fence cannot be waited on
    * yet.
    */
   BATCH_SUBMITTING,

   BATCH_SUBMITTED,
   BATCH_FINISHED,
};

struct oa_stream_batch {
   struct list_head link;
   struct oa_submitter *submitter;
   struct oa_fence *fence;
   enum batch_state state;
   int64_t issued_ticks;
   unsigned references; /* one for the queue, and one for each waiting thread */
};

void
oa_batch_queue_init(struct oa_batch_queue *queue)
{
   list_inithead(&queue->batches);
}

struct oa_stream_batch *
oa_batch_queue_add(struct oa_batch_queue *queue, struct oa_submitter *submitter,
                   struct oa_fence *fence)
{
   struct oa_stream_batch *batch = malloc(sizeof(*batch));
   if (!batch)
      return NULL;

   *batch = (struct oa_stream_batch){
      .submitter = submitter,
      .fence = fence,
      .issued_ticks = INT64_MAX,
      .references = 1,
   };
   list_addtail(&batch->link, &queue->batches);
   submitter->batch_count++;
   submitter->unsubmitted_count++;
   return batch;
}

void
oa_batch_queue_before_submit(struct oa_stream_batch *batch,
                             int64_t issued_ticks)
{
   batch->state = BATCH_SUBMITTING;
   batch->issued_ticks = issued_ticks;
   batch->submitter->submitting_count++;
}

void
oa_batch_queue_after_submit(struct oa_stream_batch *batch)
{
   batch->state = BATCH_SUBMITTED;
   batch->submitter->unsubmitted_count--;
   batch->submitter->submitting_count--;
}

static void
release(struct oa_stream_batch *batch)
{
   if (--batch->references == 0) {
      batch->submitter->fences->release(batch->submitter->driver, batch->fence);
      free(batch);
   }
}

void
oa_batch_queue_remove(struct oa_stream_batch *batch)
{
   list_del(&batch->link);
   batch->submitter->batch_count--;
   batch->submitter->unsubmitted_count -= batch->state == BATCH_BUILDING;
   release(batch);
}

bool
oa_batch_queue_is_empty(const struct oa_batch_queue *queue)
{
   return list_is_empty(&queue->batches);
}

int64_t
oa_batch_queue_oldest_issued_ticks(const struct oa_batch_queue *queue)
{
   int64_t issued_ticks = INT64_MAX;

   list_for_each_entry(struct oa_stream_batch, batch, &queue->batches, link)
      issued_ticks = MIN2(issued_ticks, batch->issued_ticks);
   return issued_ticks;
}

static bool
wait_for_fence(const struct oa_stream_batch *batch, int64_t deadline_ns)
{
   const struct oa_submitter *submitter = batch->submitter;
   return submitter->fences->wait(submitter->driver, batch->fence, deadline_ns);
}

static struct oa_stream_batch *
first_unfinished(struct oa_batch_queue *queue,
                 const struct oa_submitter *submitter)
{
   /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): freed batches are unlinked */
   list_for_each_entry(struct oa_stream_batch, batch, &queue->batches, link) {
      if (submitter && batch->submitter != submitter)
         continue;
      if (batch->state == BATCH_SUBMITTED && wait_for_fence(batch, 0))
         batch->state = BATCH_FINISHED;
      if (batch->state == BATCH_SUBMITTING || batch->state == BATCH_SUBMITTED)
         return batch;
   }
   return NULL;
}

bool
oa_batch_queue_is_busy(struct oa_batch_queue *queue,
                       const struct oa_submitter *submitter)
{
   return first_unfinished(queue, submitter) != NULL;
}

void
oa_batch_queue_wait(struct oa_batch_queue *queue, simple_mtx_t *lock,
                    const int64_t *deadline_ns)
{
   for (struct oa_stream_batch *batch;
        (batch = first_unfinished(queue, NULL)) &&
        os_time_get_nano() < *deadline_ns;) {
      const bool submitted = batch->state == BATCH_SUBMITTED;

      batch->references++;
      simple_mtx_unlock(lock);
      if (submitted)
         wait_for_fence(batch, os_time_get_nano() + FENCE_WAIT_NS);
      else
         os_time_sleep(SUBMIT_WAIT_US);
      simple_mtx_lock(lock);
      release(batch);
   }
}
