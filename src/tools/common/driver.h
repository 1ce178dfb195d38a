/* SPDX-License-Identifier: MIT */

/* Which driver and device a program gets: the system's, our Mesa's crocus or
 * iris, and either of those on the simulated device.
 */

#pragma once

#include <stdbool.h>
#include <stdio.h>

/* What --driver takes; NULL ends them. */
extern const char *const driver_choices[];

/* Takes the argument of --driver. False after a usage error. */
bool driver_choose(const char *name);

/* Whether the user asked for the system's driver. */
bool driver_is_system_chosen(void);

/* Whether the user asked for the system's driver, or has no GPU that ours can
 * drive. A note says why an Intel GPU is passed over.
 */
bool driver_is_another(void);

/* Decides whether programs get our Mesa, and tells the user which driver that
 * makes it. ours_works() tries to make a GL context on our Mesa. False after an
 * error message, if the driver that the user chose cannot be had.
 */
bool driver_decide(bool (*ours_works)(void *data), void *data, bool *uses_ours);

/* What driver_decide() settled on: "crocus", "iris" or "system". */
const char *driver_name(void);

/* Makes child processes load our Mesa, for the driver that driver_decide()
 * found. False after an error message.
 */
bool driver_select_private_mesa(void);

/* Whether this process runs on the simulated device. */
bool driver_is_simulated(void);

/* Starts this command again with the simulator preloaded, unless it is. Returns
 * an exit status: EXIT_SUCCESS if it is.
 */
int driver_enter_simulator(const char *wanted, char **argv);

/* What --simulate takes. The caller frees it with g_strfreev(). */
char **driver_simulated_devices(void);
void driver_print_simulated_devices(FILE *out);

/* Whether the machine has a GPU of Intel's, of whatever generation. */
bool driver_has_intel_gpu(void);
