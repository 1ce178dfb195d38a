/* SPDX-License-Identifier: MIT */

/* What held the GPU back in one row, by the rules in docs/profiling.md. */

#pragma once

#include "columns.h"
#include "costs.h"

/* A row is memory-bound from this share of the limit. */
#define MEMORY_BOUND_SHARE 0.6

/* The parts of a draw's time that its experiments found. They add up to 1. */
struct experiment_shares {
   double geometry;
   double sampler;
   double fragment;
};

/* For an experiment with a whole_ns above 0. */
struct experiment_shares experiment_shares(const struct experiment *experiment);

/* For a row that was measured as one. A draw needs its ids. */
enum bottleneck bottleneck_of(const struct costs *costs,
                              const struct columns *columns,
                              const struct row *row);
