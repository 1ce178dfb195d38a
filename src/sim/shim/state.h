/* SPDX-License-Identifier: MIT */

/* The state that crocus_sim_state() and the exit event show. */

#pragma once

#include "common/sim.h"

void state_print(FILE *out);
