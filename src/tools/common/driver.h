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

/* Whether the GL driver lacks our counters: the machine has no GPU that ours
 * can drive, or the user asked for a system's driver that lacks our module. A
 * note says why an Intel GPU is passed over.
 */
bool driver_is_another(void);

/* Decides which driver programs get, and tells the user. Unless the user has
 * chosen, that is the system's if it has our counter module, else our private
 * Mesa if it works, else the system's. False after an error message, if the
 * driver that the user chose cannot be had.
 */
bool driver_decide(bool is_headless);

/* Whether driver_decide() settled on our private Mesa. */
bool driver_is_private(void);

/* Whether it settled on that, or on a system's Mesa with our counter module. */
bool driver_has_module(void);

/* What driver_decide() settled on: "crocus", "iris" or "system". */
const char *driver_name(void);

/* Makes child processes load our Mesa, for the driver that driver_decide()
 * found. False after an error message.
 */
bool driver_select_private_mesa(void);

/* Whether this process runs on the simulated device. */
bool driver_is_simulated(void);

/* Tells the programs that we start to do without a display, if there is none or
 * the device is simulated. What the user has set stays.
 */
void driver_choose_platforms(void);

/* Starts this command again with the simulator preloaded, unless it is. Returns
 * an exit status: EXIT_SUCCESS if it is.
 */
int driver_enter_simulator(const char *wanted, char **argv);

/* What --simulate takes. The caller frees it with g_strfreev(). */
char **driver_simulated_devices(void);
void driver_print_simulated_devices(FILE *out);

/* Whether the machine has a GPU of Intel's, of whatever generation. */
bool driver_has_intel_gpu(void);
