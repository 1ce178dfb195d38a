/* SPDX-License-Identifier: MIT */

/*
 * Brings the layers into a Flatpak's sandbox. Flatpak drops LD_PRELOAD, and
 * gives the application a /usr and a /tmp of its own. So we copy the layers to
 * a temporary folder, and give "flatpak run" the options that share that folder
 * and the spool, and that set our variables inside.
 */

#pragma once

#include <stdbool.h>

/* Returns whether the command contains "flatpak run APP", possibly after a
 * wrapper such as env or gamemoderun.
 */
bool flatpak_is_in(char **command);

/* Returns the folder of the copy, or NULL after an error message. */
char *flatpak_copy_layers(const char *layers);
void flatpak_remove_copy(const char *copy);

/* Returns the command with our options added. Free it with g_strfreev(). */
char **flatpak_add_options(char **command, const char *copy, const char *spool);
