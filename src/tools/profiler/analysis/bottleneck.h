/* SPDX-License-Identifier: MIT */

/* Which part of the GPU limited one row. docs/method.md outlines the rules. */

#pragma once

#include "totals.h"

/* A row is memory-bound from this share of the limit. */
#define MEMORY_BOUND_SHARE 0.6

/* For a context's row that was measured as one. A draw needs its ids. */
enum bottleneck bottleneck_of(const struct totals *totals,
                              const struct row *row);
