/* SPDX-License-Identifier: MIT */

/*
 * Tracks the open debug groups, whose names form a path that labels each
 * measurement. GL has one stack for KHR_debug groups and another for
 * EXT_debug_marker markers. The path contains both, in the order in which they
 * were pushed.
 */

#pragma once

#include "context.h"

/* Call these after the program has pushed or popped a debug group, or an
 * EXT_debug_marker marker if "is_marker" is set. They do nothing if GL rejected
 * the call.
 */
void debug_groups_push(struct context *context, bool is_marker,
                       const char *name, size_t length);
void debug_groups_pop(struct context *context, bool is_marker);

void debug_groups_clear(struct context *context);
