/* SPDX-License-Identifier: MIT */

/* Parses and applies the text of CROCUS_SIM_OPTIONS and crocus_sim_set():
 * key=value pairs, separated by commas.
 */

#pragma once

#include "common/sim.h"

void options_set_defaults(void);

/* Applies simulator options, given as key=value pairs separated by commas, in
 * order. If any is invalid, it applies none, prints the reason to stderr and
 * returns false.
 */
bool options_apply(const char *text);
