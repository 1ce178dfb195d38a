/* SPDX-License-Identifier: MIT */

/*
 * A row is the measurement of one draw, render pass or frame. Each context has
 * a queue in which rows wait for the GPU's results. These wrappers around that
 * queue add GL's restrictions. They keep the layer from calling GL inside
 * glBegin() and glEnd() or a display list, and keep query results out of a
 * buffer that the program has bound.
 */

#pragma once

#include "context.h"

/* On drivers other than Mesa, the layer flushes once for this many measured
 * draws. NVIDIA's driver otherwise submits whenever its command buffer is full,
 * which is in the middle of a measurement. A GPU that is ahead of the program
 * then idles until the next buffer arrives, and that idle time would be counted
 * as the draw's.
 */
#define ROWS_BETWEEN_FLUSHES 128

/* Returns a new, empty measurement of a draw, render pass or frame, as "level"
 * says. It belongs to the current frame. Returns NULL if it has to be dropped.
 */
struct sample *rows_new(struct context *context, enum spool_level level);
void rows_begin(struct context *context, struct sample *sample);

/* Stops counting GPU time for the measurement in progress, until the next draw.
 * Call this when the program is about to flush, wait or switch contexts, since
 * the GPU may then go idle.
 */
void rows_pause(struct context *context);

/* Stops the measurement in progress and returns it, or NULL if there is none.
 * The caller completes it, and queues it with rows_push() to await its results.
 */
struct sample *rows_close(struct context *context);
void rows_push(struct context *context, struct sample *sample);

/* Stops the measurement of a render pass or draw, if one is in progress, and
 * queues it to await its results.
 */
void rows_end(struct context *context, uint64_t end_ns);

/* Writes the queued measurements whose results are available to the output
 * file. The newest "spared" measurements are not polled, because polling work
 * that is not yet submitted makes the driver flush.
 */
void rows_collect(struct context *context, size_t spared);
