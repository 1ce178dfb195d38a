/* SPDX-License-Identifier: MIT */

/* What held the GPU back in one row, by the rules in docs/profiling.md. */

#pragma once

#include "totals.h"

/* A row is memory-bound from this share of the limit. */
#define MEMORY_BOUND_SHARE 0.6

/* Takes one more experiment on a draw into that of its total. */
void experiment_add(struct experiment *best, const struct experiment *tried);

/* For a context's row that was measured as one. A draw needs its ids. */
enum bottleneck bottleneck_of(const struct totals *totals,
                              const struct row *row);
