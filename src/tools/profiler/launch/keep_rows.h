/* SPDX-License-Identifier: MIT */

/*
 * A run's rows outlast the command if it is killed, or cannot write its output.
 * The first round's folder then tells `report` all that it needs to read them.
 */

#pragma once

#include "profiler/model/profile.h"

/* Call it whenever a round has got its folder. From the first call on, a
 * watcher process tells the user where the rows are if the command dies.
 */
void keep_rows_save_plan(const struct profile *profile);

/* Lets the spools outlast profile_clear(), and says how to read them. */
void keep_rows(struct profile *profile);
