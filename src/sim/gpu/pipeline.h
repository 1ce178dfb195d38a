/* SPDX-License-Identifier: MIT */

/* Advances the pipeline in time, separately from the command streamer that
 * feeds it.
 */

#pragma once

#include "gpu/gpu.h"

/* Advances gpu.now_ns to until_ns. On the way, the running draw adds to the
 * counters and may finish, the GPU records its counters whenever that is due,
 * and delayed writes reach memory.
 */
void pipeline_advance(uint64_t until_ns);
