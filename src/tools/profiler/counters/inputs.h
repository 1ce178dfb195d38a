/* SPDX-License-Identifier: MIT */

/*
 * Some counters are ratios, such as the percentage of cycles in which a unit
 * was busy. Averaging a ratio over several measurements does not give the right
 * total. So the additive counters that its equation reads, called its inputs,
 * are measured too. A total is then computed by applying the equation to the
 * sums of the inputs.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/profile.h"

/* Returns the metric set (a configuration of the counter hardware) that the
 * driver will choose for these metrics, which is the first that supplies them
 * all. Returns NULL if they need no metric set, or if "gpu" is NULL.
 */
const struct crocus_perf_set *
inputs_set_for(const struct crocus_perf_device *gpu, const GPtrArray *metrics);

/* Prepares for adding up ratios and user-defined counters over many
 * measurements, which is done by summing the counts that they are computed
 * from. It sets metric::equation for each such metric, and adds the counts that
 * the equation reads to what will be measured. It then moves the metrics marked
 * is_hidden, which only a user's expression needs, out of the profile's visible
 * columns. The program may be executed several times with different metrics, so
 * call this after setting each metric::round, the number of its execution.
 * "gpu" is NULL on a driver that is not ours. On failure, prints an error and
 * returns false.
 */
bool inputs_add(struct profile *profile, const struct crocus_perf_device *gpu);
