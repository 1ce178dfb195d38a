/* SPDX-License-Identifier: MIT */

/* Checks that the runs before and after a change did the same work in the same
 * way. If they did not, a lower cost proves nothing, and the comparison must
 * not pass. */

#pragma once

#include "scenes.h"

/* Looks for differences in how the scene (one workload) was run before and
 * after the change. Adds a sentence to `doubts` for each one that must keep the
 * comparison from passing, and to `remarks` for each that is only worth a
 * warning. scene->outcomes and scene->shaders must already be set. */
void comparability_check(const struct scene *scene, GPtrArray *doubts,
                         GPtrArray *remarks);
