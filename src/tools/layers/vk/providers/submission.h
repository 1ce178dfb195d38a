/* SPDX-License-Identifier: MIT */

/*
 * Prepares a submit, so that each run of a command buffer gets query results of
 * its own.
 *
 * If the host can read and reset the queries, no commands are needed for that.
 * Otherwise the layer adds command buffers to the program's batch
 * (VkSubmitInfo), which reset the queries and copy the results. It also adds
 * timestamps around a command buffer that has none. Being in the same batch,
 * these additions are covered by the program's semaphores and fence. The caller
 * holds queues_lock(), and nothing here waits.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* A command buffer of the layer's own, to be inserted into the submit's batch
 * number `batch`, before the program's command buffer at `index`. Lists of
 * insertions are sorted by batch and then by index.
 */
struct insertion {
   uint32_t batch;
   uint32_t index;
   VkCommandBuffer commands;
};

struct insertions {
   ARRAY_OF(struct insertion) list;
};

struct batch {
   uint32_t number;
   uint32_t count;

   /* The batch's first command buffer. Each further one is stride_B bytes after
    * the previous.
    */
   const VkCommandBuffer *first;

   size_t stride_B;
   bool allows_insertions;
};

/* Returns an empty submission, or NULL if memory runs out. */
struct submission *submission_new(struct queue *queue);

void submission_add_batch(struct submission *submission,
                          const struct batch *batch,
                          struct insertions *insertions);

/* Marks the submit's command buffers whose query results the CPU must read
 * itself, so that the results are read before another run overwrites them. Call
 * this after the last submission_add_batch().
 */
void submission_seal(struct submission *submission);

/* Marks as missing the query results that the GPU was to copy. Call this if the
 * layer's command buffers that do the copying could not be submitted, or have
 * not finished.
 */
void submission_drop_results(struct submission *submission);

/* Once the submission is done, reads the results of those queries that the host
 * reads itself, rather than having the GPU copy them.
 */
void submission_read(struct submission *submission);

enum submission_end {
   SUBMISSION_READ,
   SUBMISSION_REFUSED, /* The driver rejected the submit. */

   /* The layer has stopped waiting, and the GPU may still be running the work.
    */
   SUBMISSION_ABANDONED,
};

void submission_release(struct submission *submission, enum submission_end end);
void submissions_free_spares(struct queue *queue);
