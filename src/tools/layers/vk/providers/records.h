/* SPDX-License-Identifier: MIT */

/* The spool's records that rows refer to: the queue, its pipelines, and the GPU
 * time that explains a frame. The caller holds the queues' lock.
 */

#pragma once

#include "capture/culprits.h"
#include "layers/vk/state/queue.h"

/* Starts the queue's file, unless it has one. False without memory. */
bool records_open_queue(struct queue *queue);

/* Writes a pipeline's shaders and statistics, unless that has been done. */
void records_describe_pipeline(struct queue *queue, struct pipeline *pipeline);

/* A program without frames gets a list of all its builds. The first function
 * adds to that, and the second writes what has been added.
 */
void records_add_build(struct pipeline *pipeline);
void records_write_builds(struct device *device, struct queue *queue);

/* Notes that the GPU has spent its time on a transfer or a compile. `ns` is 0
 * if the command has no time of its own.
 */
void records_add_device_work(struct queue *queue, enum spool_activity activity,
                             const struct command *command, uint64_t ns);

/* Attaches that to the frame's row, which may be NULL, and starts afresh. */
void records_end_frame(struct queue *queue, struct sample *frame_row);

culprit_namer records_name_culprit;
