/* SPDX-License-Identifier: MIT */

#pragma once

#include "listing.h"

/* Adds the portable metrics that one of the driver's counters gives. */
void portable_add_metrics(struct listing *listing);
