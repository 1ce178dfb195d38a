/* SPDX-License-Identifier: MIT */

/*
 * Decides whether --explain can repeat a draw, to find out why it is slow,
 * without any effect that the program could notice.
 */

#pragma once

#include "draw_state.h"

/* crocus-perf's --explain option repeats draws to find out why they are slow.
 * This returns a message that says why the program's next draw must not be
 * repeated, or NULL if it may be. Call it between context_begin_error_trap()
 * and context_end_error_trap(), because it queries state that the driver may
 * not have.
 */
const char *repeatable_find_obstacle(const struct context *context,
                                     const struct draw_state *state);
