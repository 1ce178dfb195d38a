/* SPDX-License-Identifier: MIT */

/*
 * A run's rows outlast the command if it is killed, or cannot write its output.
 * The first round's folder then tells `report` all that it needs to read them.
 */

#pragma once

#include "profiler/profile.h"

/* Call it whenever a round has got its folder. From the first call on, a
 * watcher process tells the user where the rows are if the command dies.
 */
void spool_folder_save(const struct profile *profile);

/* Lets the spools outlast profile_clear(), and says how to read them. */
void spool_folder_keep(struct profile *profile);

/* Whether the folder is such a one. */
bool spool_folder_exists(const char *folder);

/* Reads such a folder into a fresh profile. False after an error message. */
bool spool_folder_open(struct profile *profile, const char *folder);
