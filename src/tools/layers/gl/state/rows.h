/* SPDX-License-Identifier: MIT */

/* A context's way to its row queue. It keeps the providers' GL calls out of
 * primitives and display lists, and their results out of the program's buffers.
 */

#pragma once

#include "context.h"

/* NVIDIA's driver submits when its buffer is full, in the middle of some row. A
 * GPU that is ahead of the program then idles in that row until the next buffer
 * comes. So we submit first, between rows.
 */
#define ROWS_BETWEEN_FLUSHES 128

/* An empty row in the open frame. NULL if it is lost. */
struct sample *rows_new(struct context *context, enum spool_level level);
void rows_begin(struct context *context, struct sample *sample);

/* The program flushes, waits or turns to something else. */
void rows_pause(struct context *context);

/* Stops the providers. Returns the row, not yet in the queue, or NULL. */
struct sample *rows_close(struct context *context);
void rows_push(struct context *context, struct sample *sample);

/* Closes and pushes the open pass or draw, if there is one. */
void rows_end(struct context *context, uint64_t end_ns);

/* Writes the rows that are ready, but for the newest `spared`. */
void rows_collect(struct context *context, size_t spared);
