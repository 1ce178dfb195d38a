/* SPDX-License-Identifier: MIT */

/* Keeps samples in blocks in a temporary file, so that memory does not grow
 * with the length of a run. Only an index of the blocks stays in memory.
 */

#pragma once

#include "sample.h"

struct sample_store *sample_store_new(void);
void sample_store_free(struct sample_store *store);

/* A sample that only continues its thread's last one is merged into that. */
void sample_store_add(struct sample_store *store, const struct sample *sample);

/* Gives back the memory that was set aside for more samples of the thread. */
void sample_store_end_thread(struct sample_store *store, int64_t thread);

/* Adds so much to all times. No sample may be added afterwards. */
void sample_store_shift(struct sample_store *store, double by_ns);

/* The end of the thread's last sample; without any, minus infinity. */
double sample_store_end_ns(const struct sample_store *store, int64_t thread);

/* As stacks_read(), for one thread. The visitor may read the store too. */
void sample_store_read(struct sample_store *store, int64_t thread,
                       double from_ns, double to_ns, sample_visitor *visit,
                       void *data);

/* How far the time lies before the thread's first sample or after its last. */
double sample_store_distance_ns(const struct sample_store *store,
                                int64_t thread, double time_ns);
