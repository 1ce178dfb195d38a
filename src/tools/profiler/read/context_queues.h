/* SPDX-License-Identifier: MIT */

/* Reads contexts that are queues (see struct spool_queue) as the profile's
 * queues. That is how a program without frames is shown, since it has nothing
 * that a cause could be found for.
 */

#pragma once

#include "profiler/model/api.h"

bool context_is_shown_as_queue(const struct round *round,
                               const struct api *api);

/* Finds those contexts, and lowers *origin_ns to their first work. */
struct context_queues *context_queues_open(const struct round *round,
                                           uint64_t *origin_ns);

/* Once the origin is final: adds their devices, queues and builds. */
void context_queues_add(struct context_queues *queues, struct profile *profile,
                        uint64_t origin_ns);

void context_queues_read(const struct context_queues *queues,
                         const struct profile *profile,
                         const struct visitor *visitor);
void context_queues_close(struct context_queues *queues);
