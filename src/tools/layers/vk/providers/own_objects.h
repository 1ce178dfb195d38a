/* SPDX-License-Identifier: MIT */

/* The command buffers, fences and memory that the layer adds to a queue's
 * submissions. Each is used again once its submission is done. The layer never
 * signals or waits for a semaphore, so it cannot disturb the program's own.
 * The caller holds the queues' lock.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* Begins recording a command buffer for commands that the layer adds to the
 * program's submit. The command buffer belongs to `submission` until
 * own_objects_give_back(). Returns NULL on failure.
 */
VkCommandBuffer own_commands_begin(struct submission *submission);

/* Sets submission->fence to an unsignalled fence of the layer's own, for a
 * submit to which the program passed none. On failure it changes nothing.
 */
void own_fence_take(struct submission *submission);

/* Points execution->results at zeroed memory that the GPU can write, to receive
 * the query results of that run of a command buffer. Sets *buffer and *offset_B
 * to that memory's location, for vkCmdCopyQueryPoolResults(). Returns false on
 * failure.
 */
bool own_results_take(struct queue *queue, struct execution *execution,
                      VkBuffer *buffer, VkDeviceSize *offset_B);

/* Makes the layer's command buffers, fence and result memory that the
 * submission used available again. The GPU must have finished with them.
 */
void own_objects_give_back(struct submission *submission);

void own_objects_destroy(struct queue *queue);
