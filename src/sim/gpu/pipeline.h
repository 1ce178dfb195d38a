/* SPDX-License-Identifier: MIT */

/* Advances the pipeline in time, separately from the command streamer that
 * feeds it.
 */

#pragma once

#include "gpu/gpu.h"

/* Advances gpu.now_ns to until_ns. On the way, the running draw adds to the
 * counters and may finish, the OA unit writes the reports that are due, and
 * delayed writes reach memory.
 */
void pipeline_advance(uint64_t until_ns);
