/* SPDX-License-Identifier: MIT */

/*
 * Divides a device's submissions into frames.
 *
 * A frame belongs to the device, since a program may draw on one queue and
 * present on another. A present on any queue ends the frame for all of them.
 * Each queue that has worked in the frame writes a measurement of its own work.
 * The presenting queue's measurement also says how the presenting thread spent
 * its time.
 */

#pragma once

#include "layers/vk/state/queue.h"

/* Assigns a submission that gives the GPU work to the device's current frame,
 * and begins a frame if none is open. Its measurements get that frame's number.
 * The caller holds queues_lock().
 */
void frames_add_submission(struct submission *submission);

/* Call these two functions before and after the Vulkan call that ends a frame,
 * such as a present. Pass the result of frames_before_end() to
 * frames_after_end() as `end`. Both take queues_lock() themselves. `window`
 * identifies the window, and may be any number that stays the same for one
 * window and differs between windows.
 */
struct submission *frames_before_end(struct queue *queue, uint64_t time_ns);
void frames_after_end(struct submission *end, uintptr_t window,
                      uint64_t time_ns);

/* These write the outstanding measurements of one device, or of all devices.
 * They wait a few seconds at most for the GPU, and take queues_lock()
 * themselves.
 */
void frames_finish_device(struct device *device);
void frames_finish_process(void);
