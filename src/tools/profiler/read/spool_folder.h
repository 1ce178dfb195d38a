/* SPDX-License-Identifier: MIT */

/* Opens the temporary folder (spool) that an earlier run left behind, because
 * it was killed or could not write its output. See launch/keep_rows.h.
 */

#pragma once

#include "profiler/model/profile.h"

bool spool_folder_exists(const char *folder);

/* Reads the folder's PLAN_FILE, which says what was measured, into a newly
 * initialised profile, which is then ready for spool_open(). On failure, prints
 * an error and returns false.
 */
bool spool_folder_open(struct profile *profile, const char *folder);
