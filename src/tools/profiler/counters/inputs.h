/* SPDX-License-Identifier: MIT */

/*
 * Some counters are ratios, such as the percentage of cycles in which a unit
 * was busy. Averaging a ratio over rows does not give the right total. So the
 * additive counters that its equation reads, called its inputs, are measured
 * too. A total is then computed by applying the equation to the sums of the
 * inputs.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/profile.h"

/* Returns the metric set that the driver will choose for these metrics, which
 * is the first that supplies them all. Returns NULL if they need no metric set,
 * or if "gpu" is NULL.
 */
const struct crocus_perf_set *
inputs_set_for(const struct crocus_perf_device *gpu, const GPtrArray *metrics);

/* Sets metric::equation for the GPU's ratios and for the derived counters, and
 * adds their inputs to the profile and to its rounds. It also removes the
 * hidden operands from the columns. Call it last, once the rounds are planned.
 * "gpu" is NULL on a driver without our counter module. On failure, prints an
 * error and returns false.
 */
bool inputs_add(struct profile *profile, const struct crocus_perf_device *gpu);
