/* SPDX-License-Identifier: MIT */

/* Converts the states and call stacks of the program's threads to events of the
 * Trace Event format, which Perfetto's UI shows as a timeline.
 */

#pragma once

#include <jansson.h>

#include "profiler/analysis/analysis.h"

/* Writes an event, and takes over the caller's reference to it. */
typedef void event_writer(json_t *event, void *data);

void trace_put_threads(const struct analysis *analysis, event_writer *put,
                       void *data);
