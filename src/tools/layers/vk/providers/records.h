/* SPDX-License-Identifier: MIT */

/* Writes the records that accompany the measurements in a queue's output file:
 * the descriptions of the queue and its pipelines, and the GPU time that
 * explains a slow frame. The caller holds queues_lock().
 */

#pragma once

#include "capture/culprits.h"
#include "layers/vk/state/queue.h"

/* Starts the file for the queue's measurements, unless it has one. Returns
 * false if memory runs out.
 */
bool records_open_queue(struct queue *queue);

/* Writes the hashes of a pipeline's shaders, and the compiler's statistics for
 * them, to the queue's output file, so that the report can show them. It does
 * so only once for each pipeline.
 */
void records_describe_pipeline(struct queue *queue, struct pipeline *pipeline);

/* For a program that never ends a frame, such as a compute program, the profile
 * lists the creation ("build") of every pipeline. records_add_build() remembers
 * the creation of one pipeline, and records_write_builds() writes all those
 * remembered so far to the output file of `queue`.
 */
void records_add_build(struct pipeline *pipeline);
void records_write_builds(struct device *device, struct queue *queue);

/* Adds a command's GPU time to the frame's total for `activity` (uploads,
 * readbacks or compiles), which may explain a slow frame. `ns` is 0 if the
 * command was not timed alone.
 */
void records_add_device_work(struct queue *queue, enum spool_activity activity,
                             const struct command *command, uint64_t ns);

/* Attaches the GPU time of the frame's transfers and compiles to `frame_row`,
 * the frame's measurement, which may be NULL. It then clears those times for
 * the next frame.
 */
void records_end_frame(struct queue *queue, struct sample *frame_row);

culprit_namer records_name_culprit;
