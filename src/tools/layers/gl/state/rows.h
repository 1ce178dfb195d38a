/* SPDX-License-Identifier: MIT */

/*
 * Wrappers around the context's row queue that add GL's restrictions. They keep
 * the providers from calling GL inside glBegin() and glEnd() or a display list,
 * and keep query results out of a buffer that the program has bound.
 */

#pragma once

#include "context.h"

/* On drivers other than Mesa, the layer flushes once for this many rows.
 * NVIDIA's driver otherwise submits whenever its command buffer is full, which
 * is in the middle of a row. A GPU that is ahead of the program then idles
 * until the next buffer arrives, and that idle time would be counted in the
 * row.
 */
#define ROWS_BETWEEN_FLUSHES 128

/* Returns a new, empty row in the current frame, or NULL if the row has to be
 * dropped.
 */
struct sample *rows_new(struct context *context, enum spool_level level);
void rows_begin(struct context *context, struct sample *sample);

/* Pauses the measurement of the open row, because the program is about to
 * flush, wait or switch contexts, and the GPU may go idle.
 */
void rows_pause(struct context *context);

/* Stops measuring the open row and returns it, for the caller to pass to
 * rows_push(). Returns NULL if no row is open.
 */
struct sample *rows_close(struct context *context);
void rows_push(struct context *context, struct sample *sample);

/* Closes and queues the open row of a render pass or draw, if there is one. */
void rows_end(struct context *context, uint64_t end_ns);

/* Writes the rows whose results are available. The newest "spared" rows are not
 * polled, because polling work that is not yet submitted makes the driver
 * flush.
 */
void rows_collect(struct context *context, size_t spared);
