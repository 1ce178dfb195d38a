/* SPDX-License-Identifier: MIT */

/* The program's threads, as events of the Trace Event format. */

#pragma once

#include <jansson.h>

#include "profiler/analysis/analysis.h"

/* Writes an event, and takes over the caller's reference to it. */
typedef void event_writer(json_t *event, void *data);

void trace_put_threads(const struct analysis *analysis, event_writer *put,
                       void *data);
