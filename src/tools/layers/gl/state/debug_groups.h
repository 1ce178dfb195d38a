/* SPDX-License-Identifier: MIT */

/* The open debug groups. GL has one stack for those of KHR_debug, and one for
 * the markers of EXT_debug_marker; a row's path has both, in their order.
 */

#pragma once

#include "context.h"

/* After the program's call. If GL has refused it, nothing changes. */
void debug_groups_push(struct context *context, bool is_marker,
                       const char *name, size_t length);
void debug_groups_pop(struct context *context, bool is_marker);

void debug_groups_clear(struct context *context);
