/* SPDX-License-Identifier: MIT */

/* Finds, from the stack samples, the program's functions whose time changed. */

#pragma once

#include "part_matching.h"

/* Adds two costs to `functions` for each of the program's functions: how long
 * it ran on any thread, and how long it made the render thread wait. Both are
 * per frame, and come from the stack samples of the profile's first run. */
void functions_add(struct parts *functions, const struct analysis *analysis);

/* Compares the functions' times before and after a change. Returns a list of
 * struct match: first the functions whose time grew, then those whose time
 * shrank. A change is left out if it is small enough to be sampling noise. */
GPtrArray *function_changes(const struct parts *before,
                            const struct parts *after, GPtrArray *pool);
