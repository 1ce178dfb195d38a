/* SPDX-License-Identifier: MIT */

/* The submissions whose rows are not written yet. The layer looks at their
 * fences during the program's own calls. The caller holds the queues' lock.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* Queues a submission that the driver has accepted, or a marker for the end of
 * a frame, until its measurements can be written. The queue then owns it.
 */
void pending_add(struct submission *submission);

/* Finds out, without waiting, which of the queue's submissions are done. */
void pending_poll(struct queue *queue);

/* Polls each of the device's queues, and writes the measurements of the
 * submissions that are done.
 */
void pending_collect(struct device *device);

/* The same after a submit to that queue, where some queues can be left out. */
void pending_collect_at_submit(struct queue *submitter);

/* Waits for the rest until the deadline, and releases the lock meanwhile. The
 * work that is not done by then gets rows without its results.
 */
void pending_finish(struct device *device, uint64_t deadline_ns);

/* Returns the queue's submission with that serial number, or NULL if its
 * measurements have been written already.
 */
struct submission *pending_find(const struct queue *queue, uint64_t serial);
