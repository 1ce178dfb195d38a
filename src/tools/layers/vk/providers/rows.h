/* SPDX-License-Identifier: MIT */

/* Turns a submission and its results into rows. state/recording.h shows how the
 * timestamps divide the GPU's time among the commands. The caller holds the
 * queues' lock.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* A row whose results are missing gets `failure` as its status. */
void rows_write_submission(struct submission *submission, uint32_t failure);

/* Writes the queue's row for the frame. */
void rows_write_frame_end(struct submission *end);

void rows_clear(struct queue *queue);
