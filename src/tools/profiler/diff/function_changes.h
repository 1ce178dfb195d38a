/* SPDX-License-Identifier: MIT */

/* Finds, from the stack samples, the program's functions whose time changed. */

#pragma once

#include "part_matching.h"

/* Adds the time for which each function ran on any thread in the profile's
 * first run, and the time for which it made the render thread wait.
 */
void functions_add(struct parts *functions, const struct analysis *analysis);

/* Returns a list of struct match: first the functions that grew, then those
 * that shrank. A change is left out if it rests on too few samples.
 */
GPtrArray *function_changes(const struct parts *before,
                            const struct parts *after, GPtrArray *pool);
