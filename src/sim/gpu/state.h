/* SPDX-License-Identifier: MIT */

/* The part of the 3D and media state that the model needs. */

#pragma once

#include "gpu/decode.h"
#include "gpu/model.h"

void state_record(enum opcode opcode, const uint32_t *dw);
struct kernel_cost state_kernel_cost(enum stage stage);

struct extent {
   uint32_t width, height;
};

/* The pixels that a draw may cover. */
struct extent state_target_extent(bool is_blit);
