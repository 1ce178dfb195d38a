/* SPDX-License-Identifier: MIT */

/* The functions with which a test program controls the simulator.
 * libcrocus-sim.so is preloaded and not linked, so look them up with
 * dlsym(RTLD_DEFAULT, ...). docs/simulator.md describes the options, and
 * common/sim.h how the simulator is built.
 */

#pragma once

#include <stddef.h>

/* Applies options now. The text has the same syntax as CROCUS_SIM_OPTIONS.
 * Returns 0 on success. If any option is invalid, it applies none, prints the
 * reason to stderr and returns -1.
 */
int crocus_sim_set(const char *options);

/* Writes the simulator's current state into the buffer as one JSON object. Like
 * snprintf(), it returns the length of the whole text, even if the buffer was
 * too small.
 */
int crocus_sim_state(char *json, size_t size_B);

/* Writes a "mark" event with this label to the simulator's log, so that a test
 * can find this moment there.
 */
void crocus_sim_mark(const char *label);
