/* SPDX-License-Identifier: MIT */

/* Which driver and device a program gets: the system's, our Mesa, or our Mesa
 * on the simulated device.
 */

#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Makes child processes load our Mesa, whose only driver is crocus. False
 * after an error message.
 */
bool driver_select_private_mesa(void);

/* Whether this process runs on the simulated device. */
bool driver_is_simulated(void);

/* Starts this command again with the simulator preloaded, unless it is. Returns
 * an exit status: EXIT_SUCCESS if it is.
 */
int driver_enter_simulator(const char *wanted, char **argv);

void driver_print_simulated_devices(FILE *out);
