/* SPDX-License-Identifier: MIT */

/* Opens the temporary folder (spool) that an earlier run left behind, because
 * it was killed or could not write its output. See launch/keep_rows.h.
 */

#pragma once

#include "profiler/model/profile.h"

bool spool_folder_exists(const char *folder);

/* "folder" is a temporary folder of measurements that an earlier run left
 * behind. This reads its PLAN_FILE, which says what was measured, into a newly
 * initialised profile. spool_open() can then read the measurements. On failure,
 * prints an error and returns false.
 */
bool spool_folder_open(struct profile *profile, const char *folder);
