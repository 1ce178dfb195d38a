/* SPDX-License-Identifier: MIT */

/*
 * Chooses the GL driver for the programs that crocus-perf starts. That is
 * either the system's driver, or crocus or iris from the private Mesa, which is
 * installed with crocus-perf and contains the counter module. Either can run on
 * the simulated device instead of a real GPU.
 */

#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The values that --driver accepts, terminated by NULL. */
extern const char *const driver_choices[];

/* Stores the argument of --driver. If it is invalid, prints a usage error and
 * returns false.
 */
bool driver_choose(const char *name);

/* Whether the GL driver will be one without our counter module. That is so if
 * the machine has no GPU that the module supports, or if the user chose the
 * system's driver and it lacks the module. If an Intel GPU is present but
 * cannot be used, prints the reason.
 */
bool driver_is_another(void);

/* Decides which driver programs get, and prints the decision. Without --driver,
 * the order of preference is: the system's driver if it has our counter module,
 * the private Mesa if it works, and the system's driver without the module. If
 * the driver that the user chose is unavailable, prints an error and returns
 * false.
 */
bool driver_decide(bool is_headless);

/* Whether driver_decide() chose the private Mesa. */
bool driver_is_private(void);

/* Whether driver_decide() chose a driver that has our counter module: the
 * private Mesa, or a system Mesa that was built with it.
 */
bool driver_has_module(void);

/* Returns the choice of driver_decide(): "crocus", "iris" or "system". */
const char *driver_name(void);

/* Sets the environment so that child processes load the private Mesa, with the
 * driver that driver_decide() chose. On failure, prints an error and returns
 * false.
 */
bool driver_select_private_mesa(void);

/* Whether this process runs on the simulated device. */
bool driver_is_simulated(void);

/* Sets environment variables so that the programs we start render without a
 * display, if there is no display or the device is simulated. Variables that
 * the user has set are not changed.
 */
void driver_choose_platforms(void);

/* Makes sure that this process runs on the simulated device named "wanted". If
 * it already does, returns EXIT_SUCCESS. Otherwise it executes crocus-perf
 * again with the simulator preloaded, and returns only on failure, with the
 * exit status.
 */
int driver_enter_simulator(const char *wanted, char **argv);

/* Returns the device names that --simulate accepts. The caller frees them with
 * g_strfreev().
 */
char **driver_simulated_devices(void);
void driver_print_simulated_devices(FILE *out);

/* Whether the machine has any Intel GPU, even one that we do not support. */
bool driver_has_intel_gpu(void);
