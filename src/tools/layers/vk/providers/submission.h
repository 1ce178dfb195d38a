/* SPDX-License-Identifier: MIT */

/*
 * Prepares a submit, so that each execution of a command buffer gets results of
 * its own.
 *
 * Where the host reads the queries, there is nothing to add. Otherwise the
 * layer adds command buffers to the program's batch, which reset the queries
 * and copy the results. It also adds timestamps around a command buffer that
 * has none. Being in the same batch, these are covered by the program's
 * semaphores and fence. The caller holds the queues' lock, and nothing here
 * waits.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* A command buffer of the layer's, to go before the program's one with that
 * index. They come in the order of their batches and indexes.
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
   const VkCommandBuffer *first; /* each of the others is stride_B further on */
   size_t stride_B;
   bool allows_insertions;
};

/* An empty one. NULL without memory. */
struct submission *submission_new(struct queue *queue);

void submission_add_batch(struct submission *submission,
                          const struct batch *batch,
                          struct insertions *insertions);

/* After the last batch. */
void submission_seal(struct submission *submission);

/* The program's batches will go to the driver without the insertions. */
void submission_drop_results(struct submission *submission);

/* Fetches the results that the host reads, once the submission is done. */
void submission_read(struct submission *submission);

enum submission_end {
   SUBMISSION_READ,
   SUBMISSION_REFUSED,   /* the driver did not take it */
   SUBMISSION_ABANDONED, /* the GPU may still be working on it */
};

void submission_release(struct submission *submission, enum submission_end end);
void submissions_free_spares(struct queue *queue);
