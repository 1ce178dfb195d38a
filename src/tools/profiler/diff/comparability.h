/* SPDX-License-Identifier: MIT */

/* Checks that the two sides of a scene did the same work in the same way. If
 * they did not, a lower cost proves nothing, and the gate must not pass.
 */

#pragma once

#include "scenes.h"

/* Adds a sentence to `doubts` for each difference that forbids a pass, and to
 * `remarks` for each that is only worth a warning. The scene must be judged.
 */
void comparability_check(const struct scene *scene, GPtrArray *doubts,
                         GPtrArray *remarks);
