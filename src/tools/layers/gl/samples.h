/* SPDX-License-Identifier: MIT */

/* A row's way through the providers and the queue, to the spool. */

#pragma once

#include "context.h"

/* Lets the chain of providers claim the metrics. False without memory. */
bool samples_init(struct context *context);

/* The GL objects are left to the context's destruction. */
void samples_free(struct context *context);

/* An empty row. NULL without memory, which the session then reports. */
struct sample *samples_new(struct context *context, enum spool_level level);

/* Start and stop the providers. One sample is open at a time. */
void samples_begin(struct context *context, struct sample *sample);
void samples_end(struct context *context);

void samples_enqueue(struct context *context, struct sample *sample);

/* Writes the rows that are ready, without waiting. The newest are spared: a
 * poll would make the driver flush work that it has not submitted yet.
 */
void samples_collect(struct context *context, size_t spared);

/* The same, but it waits: never while a live program has a use for the context.
 */
void samples_drain(struct context *context, size_t spared);
