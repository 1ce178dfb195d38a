/* SPDX-License-Identifier: MIT */

/* Lets time pass for the draw that the simulated GPU is executing. This is
 * separate from the reading of commands, because the GPU goes on to later
 * commands while a draw runs.
 */

#pragma once

#include "gpu/gpu.h"

/* Advances gpu.now_ns to until_ns. On the way, the running draw adds to the
 * counters and may finish, the GPU records its counters whenever that is due,
 * and delayed writes reach memory.
 */
void pipeline_advance(uint64_t until_ns);
