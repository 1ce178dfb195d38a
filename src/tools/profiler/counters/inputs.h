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

/* Makes it possible to total the ratios and the user-defined counters over many
 * measurements: it sets metric::equation for each, and adds the counts that
 * these equations read to what is measured. It then removes the metrics marked
 * is_hidden from those that are shown. Call it once each metric is assigned to
 * an execution of the program. "gpu" is NULL on a driver that is not ours. On
 * failure, prints an error and returns false.
 */
bool inputs_add(struct profile *profile, const struct crocus_perf_device *gpu);
