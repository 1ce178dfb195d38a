/* SPDX-License-Identifier: MIT */

/*
 * Preserves the layers' temporary files of measurements if crocus-perf is
 * killed or cannot write its output. Each execution of the program has a folder
 * of such files. The first folder also gets a "plan" file, with the run's
 * settings and metrics, so that "crocus-perf report" can read the measurements
 * later.
 */

#pragma once

#include "profiler/model/profile.h"

/* Saves what "crocus-perf report" needs to read the layers' temporary files
 * later. Call it each time the folder for an execution of the program has been
 * created. The first call also starts a process that tells the user where the
 * files are if crocus-perf dies.
 */
void keep_rows_save_plan(const struct profile *profile);

/* Keeps profile_clear() from deleting the layers' temporary files, and tells
 * the user how to read them.
 */
void keep_rows(struct profile *profile);
