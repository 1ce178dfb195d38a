/* SPDX-License-Identifier: MIT */

/* Prints the simulator's state as a JSON object, for crocus_sim_state() and for
 * the log's "exit" event.
 */

#pragma once

#include "common/sim.h"

void state_print(FILE *out);
