/* SPDX-License-Identifier: MIT */

/* What a test program can ask of libcrocus-sim.so. The library is preloaded,
 * so find these with dlsym(RTLD_DEFAULT, ...). See docs/simulator.md.
 */

#pragma once

#include <stddef.h>

/* Takes the text of CROCUS_SIM_OPTIONS. On a mistake it applies nothing, says
 * why on stderr and returns -1.
 */
int crocus_sim_set(const char *options);

/* Writes the present state as one JSON object. Returns what snprintf would. */
int crocus_sim_state(char *json, size_t size_B);

/* Puts a labelled event into the log. */
void crocus_sim_mark(const char *label);
