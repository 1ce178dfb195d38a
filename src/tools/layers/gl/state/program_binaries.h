/* SPDX-License-Identifier: MIT */

/*
 * Saves the binaries of linked shader programs, from which their compiler
 * statistics are obtained after the run. See ../shader_statistics.h.
 */

#pragma once

#include "context.h"

/* Whether this context's binaries can be saved. If not, the layer collects the
 * compiler's messages during each link instead (see compiler_messages.h).
 */
bool program_binaries_are_saved(const struct context *context);

/* Saves a shader program's binary, unless one with this key is already saved.
 */
void program_binaries_save(struct context *context, GLuint program,
                           uint64_t key);
