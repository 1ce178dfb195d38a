/* SPDX-License-Identifier: MIT */

/* The command buffers, fences and memory that the layer adds to a queue's
 * submissions. Each is used again once its submission is done. The layer never
 * signals or waits for a semaphore, so it cannot disturb the program's own.
 * The caller holds the queues' lock.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* A command buffer that is being recorded, which the submission then owns; or
 * NULL.
 */
VkCommandBuffer own_commands_begin(struct submission *submission);

/* Gives the submission an unsignalled fence, if one can be made. */
void own_fence_take(struct submission *submission);

/* Gives the execution zeroed room for its results, in memory that the GPU can
 * write. Returns the buffer and the offset, or false.
 */
bool own_results_take(struct queue *queue, struct execution *execution,
                      VkBuffer *buffer, VkDeviceSize *offset_B);

/* The GPU has finished with all that the submission has taken. */
void own_objects_give_back(struct submission *submission);

void own_objects_destroy(struct queue *queue);
