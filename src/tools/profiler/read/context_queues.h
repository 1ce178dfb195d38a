/* SPDX-License-Identifier: MIT */

/* A layer may record each queue as a context (see struct spool_queue). If
 * the program ended no frame, an analysis by frames would say nothing. This
 * file then presents those contexts as queues of commands.
 */

#pragma once

#include "profiler/model/api.h"

bool context_is_shown_as_queue(const struct round *round,
                               const struct api *api);

/* Finds the contexts that are shown as queues, and lowers *origin_ns to the
 * time of their first work if that is earlier.
 */
struct context_queues *context_queues_open(const struct round *round,
                                           uint64_t *origin_ns);

/* Adds their devices, queues and builds to the profile. Call it once the origin
 * of the profile's times is final.
 */
void context_queues_add(struct context_queues *queues, struct profile *profile,
                        uint64_t origin_ns);

void context_queues_read(const struct context_queues *queues,
                         const struct profile *profile,
                         const struct visitor *visitor);
void context_queues_close(struct context_queues *queues);
