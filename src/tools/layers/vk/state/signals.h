/* SPDX-License-Identifier: MIT */

/* Which submission signals each fence, and each value of a timeline semaphore.
 * That shows what the program is really waiting for when it waits on one. The
 * caller holds the queues' lock.
 */

#pragma once

#include "queue.h"

/* Describes the work that has been submitted to `queue` so far, as the source
 * of a fence's or semaphore's signal. `queue` is NULL for a signal from the
 * presentation engine.
 */
struct signal signal_now(const struct device *device, struct queue *queue,
                         uint64_t time_ns);

/* Records which work will signal the fence. `user` is the submission for which
 * the layer will poll this fence to learn that it is done, or NULL.
 */
void signals_set_fence(struct device *device, VkFence fence,
                       struct signal signal, struct submission *user);
struct signal signals_of_fence(const struct device *device, VkFence fence);

/* Forgets a fence that the program resets or destroys. The layer also stops
 * polling it to learn whether a submission is done.
 */
void signals_remove_fence(struct device *device, VkFence fence);

/* Records that the submission, which is done or dropped, no longer needs its
 * fence to be polled.
 */
void signals_release_fence(struct submission *submission);

void signals_set_semaphore(struct device *device, VkSemaphore semaphore,
                           uint64_t value, struct signal signal);
struct signal signals_of_semaphore(const struct device *device,
                                   VkSemaphore semaphore, uint64_t value);
