/* SPDX-License-Identifier: MIT */

#pragma once

#include "listing.h"

/* Adds each GPU-independent metric, such as gpu_cycles, for which the driver
 * has an equivalent counter.
 */
void portable_add_metrics(struct listing *listing);
