/* SPDX-License-Identifier: MIT */

/* How far a metric moves between runs of the same program. */

#pragma once

#include "side.h"

/* A single run cannot show its noise well, so it excuses no more than this. */
#define MOST_NOISE_OF_ONE_RUN 0.25

/* The change that noise alone may well cause, as a share of the figure before.
 */
double noise_between(const struct series *before, const struct series *after);
