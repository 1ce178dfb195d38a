/* SPDX-License-Identifier: MIT */

/* Keeps submissions until the GPU has finished them and their measurements can
 * be written. The layer has no thread, so it polls their fences during the
 * program's own Vulkan calls. The caller holds queues_lock().
 */

#pragma once

#include "layers/vk/state/queue.h"

/* Queues a submission that the driver has accepted, or a marker for the end of
 * a frame, until its measurements can be written. The queue then owns it.
 */
void pending_add(struct submission *submission);

/* Polls fences, without waiting, and advances queue->first_undone past the
 * submissions that are done.
 */
void pending_poll(struct queue *queue);

/* Polls each of the device's queues, and writes the measurements of the
 * submissions that are done.
 */
void pending_collect(struct device *device);

/* Writes the measurements of the device's finished submits. Call this after a
 * submit to the queue `submitter`. Unlike pending_collect(), it skips the other
 * queues that have work in this frame while the program has acquired a
 * swapchain image and not yet presented it.
 */
void pending_collect_at_submit(struct queue *submitter);

/* Writes the measurements of all the device's submissions. It waits until the
 * deadline for unfinished ones, and releases queues_lock() meanwhile. Work that
 * is still not done is listed without GPU results.
 */
void pending_finish(struct device *device, uint64_t deadline_ns);

/* Returns the queue's submission with that serial number, or NULL if its
 * measurements have been written already.
 */
struct submission *pending_find(const struct queue *queue, uint64_t serial);
