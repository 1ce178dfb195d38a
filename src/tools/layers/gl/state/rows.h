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

/* When it times each draw on a driver other than Mesa, the layer calls
 * glFlush() between two draws once for every this many draws. Otherwise
 * NVIDIA's driver submits whenever its command buffer is full, which can be
 * between a draw's start and end timestamps. A GPU that is ahead of the program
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

/* rows_close() ends the queries of the draw, render pass or frame that is being
 * measured, and returns its measurement, or NULL if there is none. The caller
 * fills in the remaining members, and passes it to rows_push(), which queues it
 * until the GPU's results arrive.
 */
struct sample *rows_close(struct context *context);
void rows_push(struct context *context, struct sample *sample);

/* Stops the measurement of a render pass or draw, if one is in progress, and
 * queues it to await its results.
 */
void rows_end(struct context *context, uint64_t end_ns);

/* Writes to the output file the queued measurements whose query results are
 * available. "spared" is the number of newest measurements to leave unpolled,
 * because polling a query that is not yet submitted makes the driver flush.
 */
void rows_collect(struct context *context, size_t spared);
