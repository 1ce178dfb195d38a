/* SPDX-License-Identifier: MIT */

/* Which submission signals each fence, and each value of a timeline semaphore.
 * That shows what the program is really waiting for when it waits on one. The
 * caller holds the queues' lock.
 */

#pragma once

#include "queue.h"

/* For what is submitted to the queue now. The queue may be NULL. */
struct signal signal_now(const struct device *device, struct queue *queue,
                         uint64_t time_ns);

/* `user` is the submission that takes the fence as its own sign of completion,
 * or NULL.
 */
void signals_set_fence(struct device *device, VkFence fence,
                       struct signal signal, struct submission *user);
struct signal signals_of_fence(const struct device *device, VkFence fence);

/* Forgets the fence, and takes it away from the submission that uses it. */
void signals_remove_fence(struct device *device, VkFence fence);

/* The submission, which is done or dropped, no longer uses its fence. */
void signals_release_fence(struct submission *submission);

void signals_set_semaphore(struct device *device, VkSemaphore semaphore,
                           uint64_t value, struct signal signal);
struct signal signals_of_semaphore(const struct device *device,
                                   VkSemaphore semaphore, uint64_t value);
