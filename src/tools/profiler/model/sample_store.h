/* SPDX-License-Identifier: MIT */

/* Keeps stack samples in blocks in a temporary file, so that memory does not
 * grow with the length of a run. Only an index of the blocks stays in memory.
 */

#pragma once

#include "sample.h"

struct sample_store *sample_store_new(void);
void sample_store_free(struct sample_store *store);

/* Appends a sample. If it directly follows the thread's last sample and has the
 * same state and stack, the two are merged.
 */
void sample_store_add(struct sample_store *store, const struct sample *sample);

/* Moves the thread's remaining samples from memory to the temporary file. Call
 * it when no more samples are expected for the thread.
 */
void sample_store_end_thread(struct sample_store *store, int64_t thread);

/* Adds by_ns to the times of all samples, to make them count from another zero.
 * No sample may be added afterwards.
 */
void sample_store_shift(struct sample_store *store, double by_ns);

/* Returns the end of the thread's last sample, or -INFINITY if it has none. */
double sample_store_end_ns(const struct sample_store *store, int64_t thread);

/* Passes the thread's samples between from_ns and to_ns to "visit", in order,
 * and clipped to that range. "visit" may itself call this function.
 */
void sample_store_read(struct sample_store *store, int64_t thread,
                       double from_ns, double to_ns, sample_visitor *visit,
                       void *data);

/* Returns how far time_ns lies before the thread's first sample or after its
 * last one. Returns 0 if it lies between them.
 */
double sample_store_distance_ns(const struct sample_store *store,
                                int64_t thread, double time_ns);
