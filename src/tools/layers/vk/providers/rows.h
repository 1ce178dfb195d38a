/* SPDX-License-Identifier: MIT */

/* Turns a submission and its query results into rows, which are the
 * measurements of single commands, render passes or frames. state/recording.h
 * shows how the timestamps divide the GPU's time among the commands. The caller
 * holds queues_lock().
 */

#pragma once

#include "layers/vk/state/queue.h"

/* Writes the measurements (rows) of a submission. A row whose query results are
 * missing gets the status `failure`, which tells the user why.
 */
void rows_write_submission(struct submission *submission, uint32_t failure);

/* Writes a queue's measurement of a whole frame. `end` is no real submit, but
 * the entry that marks the frame's end in the queue's list of submissions.
 */
void rows_write_frame_end(struct submission *end);

void rows_clear(struct queue *queue);
