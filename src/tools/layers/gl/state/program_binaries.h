/* SPDX-License-Identifier: MIT */

/*
 * Saves the binaries of linked shader programs, from which their compiler
 * statistics are obtained after the run. See ../shader_statistics.h.
 */

#pragma once

#include "context.h"

/* Whether the binaries of this context's shader programs can be saved, so that
 * the compiler's statistics can be obtained from them after the run. If not,
 * the layer collects the compiler's messages during each link instead.
 */
bool program_binaries_are_saved(const struct context *context);

/* Saves a shader program's binary to a file, unless one with this "key", the
 * hash of its sources, is already saved.
 */
void program_binaries_save(struct context *context, GLuint program,
                           uint64_t key);
