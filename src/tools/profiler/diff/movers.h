/* SPDX-License-Identifier: MIT */

/* The shader programs and passes whose cost changed most. */

#pragma once

#include "side.h"

/* {"ranked_by", "unit", "programs", "passes"}, each list with the largest
 * change first. They are empty unless both profiles have such rows and rank
 * them by the same metric.
 */
json_t *movers_find(const struct side *before, const struct side *after);

void movers_print(const json_t *movers);
