/* SPDX-License-Identifier: MIT */

/* Starts a draw, dispatch or blit on the simulated GPU, and works out what it
 * will add to the counters.
 *
 * The numbers of vertices, primitives, work groups and compute invocations
 * follow the commands exactly, including instancing, primitive restart,
 * indirect parameters and predication. No shader is run, so the rest is
 * assumed: a geometry shader emits one primitive for each that it receives,
 * tessellation gives 3 points per patch, and one thread shades 2 vertices (from
 * Gen8, 8).
 */

#pragma once

#include "gpu/gpu.h"

void work_draw(const uint32_t *dw);
void work_dispatch(const uint32_t *dw);
void work_blit(const uint32_t *dw);
void work_foreign(uint64_t duration_ns);
