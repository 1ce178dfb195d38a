/* SPDX-License-Identifier: MIT */

/* Saves linked programs for their statistics; see ../shader_statistics.h. */

#pragma once

#include "context.h"

/* If not, the layer listens to the driver during each link. */
bool program_binaries_are_saved(const struct context *context);

/* Once for each key. */
void program_binaries_save(struct context *context, GLuint program,
                           uint64_t key);
