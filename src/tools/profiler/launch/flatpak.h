/* SPDX-License-Identifier: MIT */

/*
 * Brings the layers (our libraries that measure API calls) into a Flatpak's
 * sandbox. Flatpak drops LD_PRELOAD, and gives the application a /usr and a
 * /tmp of its own. So we copy the layers to a temporary folder, and give
 * "flatpak run" the options that share that folder and the one for the
 * measurements, and that set our environment variables in the sandbox.
 */

#pragma once

#include <stdbool.h>

/* Returns whether the command contains "flatpak run APP", possibly after a
 * wrapper such as env or gamemoderun.
 */
bool flatpak_is_in(char **command);

/* Copies "layers", the folder of the libraries that we load into the program,
 * to a temporary folder that can be shared with a Flatpak's sandbox. Returns
 * the copy's path, or NULL after an error message.
 */
char *flatpak_copy_layers(const char *layers);
void flatpak_remove_copy(const char *copy);

/* Returns a copy of the "flatpak run" command with options added. They load our
 * measuring libraries into the application from the folder "copy", and let
 * those libraries write their measurements to the folder "spool". Free the
 * result with g_strfreev().
 */
char **flatpak_add_options(char **command, const char *copy, const char *spool);
