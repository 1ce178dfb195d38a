/* SPDX-License-Identifier: MIT */

/* The GPU's writes to memory. */

#pragma once

#include "gpu/gpu.h"

/* Both do nothing if `memory` is NULL. */
void store_dword(uint8_t *memory, uint32_t value);
void store_qword(uint8_t *memory, uint64_t value);
/* Takes the value of a PIPE_CONTROL's write, at gpu.now_ns, and writes it. */
void post_sync_write(const struct post_sync *write);
