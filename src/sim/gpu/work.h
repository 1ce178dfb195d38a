/* SPDX-License-Identifier: MIT */

/* Draws, dispatches and blits: from the command to work in the pipeline. */

#pragma once

#include "gpu/gpu.h"

void work_draw(const uint32_t *dw);
void work_dispatch(const uint32_t *dw);
void work_blit(const uint32_t *dw);
void work_foreign(uint64_t duration_ns);
