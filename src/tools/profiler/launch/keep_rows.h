/* SPDX-License-Identifier: MIT */

/*
 * Preserves a run's spool if crocus-perf is killed or cannot write its output.
 * A "plan" file in the first round's folder holds everything else that
 * "crocus-perf report" needs to read the rows later.
 */

#pragma once

#include "profiler/model/profile.h"

/* Writes the plan. Call it each time a round's folder has been created. The
 * first call also starts a watcher process, which tells the user where the rows
 * are if crocus-perf dies.
 */
void keep_rows_save_plan(const struct profile *profile);

/* Keeps profile_clear() from deleting the spools, and tells the user how to
 * read them.
 */
void keep_rows(struct profile *profile);
