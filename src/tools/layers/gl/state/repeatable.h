/* SPDX-License-Identifier: MIT */

/* Decides whether the program could notice that a draw is repeated. */

#pragma once

#include "draw_state.h"

/* Why the draw that is being prepared must not be repeated, or NULL. It asks
 * for state that the driver may lack, so call it within an error trap.
 */
const char *repeatable_find_obstacle(const struct context *context,
                                     const struct draw_state *state);
