/* SPDX-License-Identifier: MIT */

/*
 * A mean of ratios is not the ratio of the whole. So what a ratio's equation
 * reads is measured beside it, and the equation is applied to the sums.
 */

#pragma once

#include <crocus-perf.h>

#include "profiler/model/profile.h"

/* The set that the driver takes for these metrics, which is the first that
 * supplies them all. NULL if they need none, or the GPU is NULL.
 */
const struct crocus_perf_set *
inputs_set_for(const struct crocus_perf_device *gpu, const GPtrArray *metrics);

/* Sets metric::equation for the GPU's ratios and for the derived counters, adds
 * their inputs to the profile and its rounds, and takes the hidden operands out
 * of the columns. The rounds must be final otherwise. The GPU is NULL on a
 * driver that is not ours. False after an error message.
 */
bool inputs_add(struct profile *profile, const struct crocus_perf_device *gpu);
