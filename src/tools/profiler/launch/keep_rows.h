/* SPDX-License-Identifier: MIT */

/*
 * Preserves a run's spool if crocus-perf is killed or cannot write its output.
 * A "plan" file in the first round's folder holds everything else that
 * "crocus-perf report" needs to read the rows later.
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
