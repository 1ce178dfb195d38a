/* SPDX-License-Identifier: MIT */

/* Which submission signals each fence, and each value of a timeline semaphore.
 * That shows what the program is really waiting for when it waits on one. The
 * caller holds the queues' lock.
 */

#pragma once

#include "queue.h"

/* Returns a description of all work submitted to `queue` so far. The caller
 * stores it with a fence or semaphore that this work will signal. `time_ns` is
 * the time of the submit. Pass NULL as `queue` if the window system will give
 * the signal, as after vkAcquireNextImageKHR().
 */
struct signal signal_now(const struct device *device, struct queue *queue,
                         uint64_t time_ns);

/* Records that the GPU work described by `signal` will signal the fence. If
 * `user` is not NULL, the layer will also poll this fence to learn when the
 * submit `user` has finished.
 */
void signals_set_fence(struct device *device, VkFence fence,
                       struct signal signal, struct submission *user);
struct signal signals_of_fence(const struct device *device, VkFence fence);

/* Forgets a fence that the program resets or destroys. The layer also stops
 * polling it to learn whether a submission is done.
 */
void signals_remove_fence(struct device *device, VkFence fence);

/* Unlinks a submit from the program's fence that the layer was polling for it.
 * Call this when the submit has finished or is being discarded.
 */
void signals_release_fence(struct submission *submission);

void signals_set_semaphore(struct device *device, VkSemaphore semaphore,
                           uint64_t value, struct signal signal);
struct signal signals_of_semaphore(const struct device *device,
                                   VkSemaphore semaphore, uint64_t value);
