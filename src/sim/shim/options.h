/* SPDX-License-Identifier: MIT */

/* CROCUS_SIM_OPTIONS and crocus_sim_set(): key=value, separated by commas. */

#pragma once

#include "common/sim.h"

void options_set_defaults(void);
/* On a mistake it applies nothing, says why on stderr and returns false. */
bool options_apply(const char *text);
