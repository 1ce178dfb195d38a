/* SPDX-License-Identifier: MIT */

/* How far a metric moves between runs of the same program. */

#pragma once

#include "side.h"

/* The change that noise alone may well cause, as a share of the figure before.
 * NaN if either has no value.
 */
double noise_between(const struct series *before, const struct series *after);
