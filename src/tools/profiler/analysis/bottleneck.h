/* SPDX-License-Identifier: MIT */

/* Finds which part of the GPU limited a row. docs/method.md has an outline. */

#pragma once

#include "totals.h"

/* A row is memory-bound from this share of the memory's bandwidth on. */
#define MEMORY_BOUND_SHARE 0.6

/* The row must be a single measurement of a context, and not a sum of rows. A
 * draw must have its ids set.
 */
enum bottleneck bottleneck_of(const struct totals *totals,
                              const struct row *row);
