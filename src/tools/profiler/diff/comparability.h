/* SPDX-License-Identifier: MIT */

/* Checks that the two sides of a scene did the same work in the same way. If
 * they did not, a lower cost proves nothing, and the gate must not pass.
 */

#pragma once

#include "scenes.h"

/* Takes a judged scene. Adds a sentence to `doubts` for each thing that forbids
 * a pass, and to `remarks` for each that the user should merely know.
 */
void comparability_check(const struct scene *scene, GPtrArray *doubts,
                         GPtrArray *remarks);
