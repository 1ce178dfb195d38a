/* SPDX-License-Identifier: MIT */

/* For a graphics API with device queues, the profiler records each queue as if
 * it were a context (see struct spool_queue), whose work is analysed frame by
 * frame. Such an analysis says nothing about a program that only computes, and
 * so ends no frame. For such a program, these functions show each queue as a
 * list of commands instead.
 */

#pragma once

#include "profiler/model/api.h"

bool context_is_shown_as_queue(const struct round *round,
                               const struct api *api);

/* Some graphics APIs have device queues, each of which the profiler records as
 * if it were a context. This finds those that are to be shown as lists of
 * commands, because the program ended no frame. *origin_ns is the time from
 * which the profile's times will count. It is lowered to the time of the
 * queues' first work, if that is earlier.
 */
struct context_queues *context_queues_open(const struct round *round,
                                           uint64_t *origin_ns);

/* Adds the device queues that context_queues_open() found to the profile, with
 * their devices and pipeline builds. Call it once origin_ns, from which the
 * profile's times count, is final.
 */
void context_queues_add(struct context_queues *queues, struct profile *profile,
                        uint64_t origin_ns);

void context_queues_read(const struct context_queues *queues,
                         const struct profile *profile,
                         const struct visitor *visitor);
void context_queues_close(struct context_queues *queues);
