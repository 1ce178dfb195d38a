/* SPDX-License-Identifier: MIT */

/*
 * Finds out which driver the current context really uses. This must be done
 * inside the program's process, because a launcher script can undo the
 * environment that crocus-perf set up.
 */

#pragma once

#include <limits.h>

#include "layers/gl/state/window_system.h"

struct driver_identity {
   /* The driver's path, with symlinks resolved; "" if unknown. */
   char library[PATH_MAX];

   const char *name; /* "crocus" or "iris"; "" for any other driver */
   bool is_simulated;
};

void driver_identity_find(struct driver_identity *identity,
                          const struct gl_api *gl,
                          const struct window_system *system);
