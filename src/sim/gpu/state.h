/* SPDX-License-Identifier: MIT */

/* Remembers those parts of the 3D and compute pipeline state from which the
 * simulator works out a draw's counts and duration. All other state commands
 * are ignored.
 */

#pragma once

#include "gpu/decode.h"
#include "gpu/model.h"

void state_record(enum opcode opcode, const uint32_t *dw);
struct kernel_cost state_kernel_cost(enum stage stage);

struct extent {
   uint32_t width, height;
};

/* Returns the size in pixels of the area that the next draw or blit can cover.
 */
struct extent state_target_extent(bool is_blit);
