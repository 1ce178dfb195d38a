/* SPDX-License-Identifier: MIT */

/*
 * The libraries that we load into the program (the layers) write their
 * measurements to temporary files. This module preserves those files if
 * crocus-perf is killed or cannot write its output. Each execution of the
 * program has a folder of such files. The first folder also gets a "plan" file,
 * with the run's settings and metrics, so that "crocus-perf report" can read
 * the measurements later.
 */

#pragma once

#include "profiler/model/profile.h"

/* Saves the run's settings and metrics beside the temporary files of
 * measurements, so that "crocus-perf report" can read those files later. Each
 * execution of the program gets a new temporary folder. Call this each time
 * such a folder has been created. The first call also starts a process that
 * tells the user where the files are if crocus-perf dies.
 */
void keep_rows_save_plan(const struct profile *profile);

/* Keeps profile_clear() from deleting the temporary files that hold the
 * measurements, and tells the user how to read them with "crocus-perf report".
 */
void keep_rows(struct profile *profile);
