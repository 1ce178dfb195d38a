/* SPDX-License-Identifier: MIT */

/*
 * Chooses the GL driver for the programs that crocus-perf starts. That is
 * either the system's driver, or crocus or iris from the "private" Mesa: a
 * build that is installed with crocus-perf, and has this project's code for
 * reading the GPU's counters. Either driver can run on crocus-perf's simulation
 * of an Intel GPU instead of a real one.
 */

#pragma once

#include <stdbool.h>
#include <stdio.h>

/* The values that --driver accepts, terminated by NULL. */
extern const char *const driver_choices[];

/* Remembers which GL driver the user asked for with --driver. If the name is
 * invalid, prints a usage error and returns false.
 */
bool driver_choose(const char *name);

/* Whether the GL driver will be one without this project's code for reading
 * Intel's counters, so that the counters must be listed by asking that driver.
 * That is so if the machine has no GPU that this code supports, or if the user
 * chose the system's driver and it lacks the code. If an Intel GPU is present
 * but cannot be used, prints the reason.
 */
bool driver_is_another(void);

/* Decides which GL driver the programs that we start will get, and prints the
 * decision. Without --driver, the order of preference is: the system's driver
 * if it has this project's counter code, crocus-perf's own build of Mesa if it
 * works, and the system's driver without that code. If the driver that the user
 * chose is unavailable, prints an error and returns false. With is_headless,
 * drivers are tested without a display, for a program that will use none.
 */
bool driver_decide(bool is_headless);

/* Whether driver_decide() chose crocus-perf's own build of Mesa. */
bool driver_is_private(void);

/* Whether driver_decide() chose a driver that has this project's counter code:
 * crocus-perf's own build of Mesa, or a system Mesa that was patched with it.
 */
bool driver_has_module(void);

/* Returns the name of the GL driver that driver_decide() chose: "crocus" or
 * "iris" from crocus-perf's own build of Mesa, or "system" for whichever the
 * system provides.
 */
const char *driver_name(void);

/* Sets the environment so that child processes load crocus-perf's own build of
 * Mesa, with the driver that driver_decide() chose. On failure, prints an error
 * and returns false.
 */
bool driver_select_private_mesa(void);

/* Whether this process runs on a simulated GPU. */
bool driver_is_simulated(void);

/* Sets environment variables so that the programs we start render without a
 * display, if there is no display or the GPU is simulated. Variables that the
 * user has set are not changed.
 */
void driver_choose_platforms(void);

/* Makes sure that this process runs on the simulated GPU named "wanted". If it
 * already does, returns EXIT_SUCCESS. Otherwise it executes crocus-perf again
 * with the simulator preloaded, and returns only on failure, with the exit
 * status.
 */
int driver_enter_simulator(const char *wanted, char **argv);

/* Returns the device names that --simulate accepts. The caller frees them with
 * g_strfreev().
 */
char **driver_simulated_devices(void);
void driver_print_simulated_devices(FILE *out);

/* Whether the machine has any Intel GPU, even one that we do not support. */
bool driver_has_intel_gpu(void);
