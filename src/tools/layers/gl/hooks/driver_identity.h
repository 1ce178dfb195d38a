/* SPDX-License-Identifier: MIT */

/* Which driver is behind the current context. A launcher can undo what the
 * command has put into the environment, so only the program's process can tell.
 */

#pragma once

#include <limits.h>

#include "layers/gl/state/window_system.h"

struct driver_identity {
   char library[PATH_MAX]; /* the driver's file, without links; "" if unknown */
   const char *name;       /* "crocus" or "iris"; "" for any other */
   bool is_simulated;
};

void driver_identity_find(struct driver_identity *identity,
                          const struct gl_api *gl,
                          const struct window_system *system);
