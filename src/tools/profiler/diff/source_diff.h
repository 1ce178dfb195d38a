/* SPDX-License-Identifier: MIT */

/* The lines in which two versions of a shader's source differ. */

#pragma once

#include "profiler/model/pool.h"

/* Returns lines as in a unified diff. Each starts with '+', '-', a space for
 * context, or '@' for a line number. A long difference is cut off, and says so.
 */
GPtrArray *source_diff(const char *before, const char *after, GPtrArray *pool);
