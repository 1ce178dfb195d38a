/* SPDX-License-Identifier: MIT */

/* The shader programs and passes whose cost changed most. There are none unless
 * both sides have such rows, and rank them by the same metric.
 */

#pragma once

#include <jansson.h>

#include "side.h"

/* {"ranked_by", "unit", "origin", "programs", "passes"} */
json_t *movers_describe(const struct side *before, const struct side *after);

void movers_print(const struct side *before, const struct side *after);
