/* SPDX-License-Identifier: MIT */

/*
 * A mean of ratios is not the ratio of the whole. So what a ratio's equation
 * reads is measured beside it, and the equation is applied to the sums.
 */

#pragma once

#include <crocus-perf.h>

#include "profile.h"

/* Sets metric::equation for the GPU's ratios, and adds their inputs to the
 * profile and its rounds. The rounds must be final otherwise.
 */
void inputs_add(struct profile *profile, const struct crocus_perf_device *gpu);
