/* SPDX-License-Identifier: MIT */

/* Finds which part of the GPU limited a draw, render pass or frame.
 * docs/method.md has an outline. */

#pragma once

#include "totals.h"

/* GPU work counts as memory-bound if it uses at least this share of the
 * memory's bandwidth. */
#define MEMORY_BOUND_SHARE 0.6

/* Returns the part of the GPU that limited the work measured in `row`. That
 * must be one measurement of a draw, pass or frame, and neither a sum of
 * several nor a command of a compute queue. For a draw, totals_identify() must
 * have been called on `row`. */
enum bottleneck bottleneck_of(const struct totals *totals,
                              const struct row *row);
