/* SPDX-License-Identifier: MIT */

/* A folder of rows that launch/keep_rows.h has left. */

#pragma once

#include "profiler/model/profile.h"

bool spool_folder_exists(const char *folder);

/* Reads its plan into a fresh profile, for spool_open(). False after an error
 * message.
 */
bool spool_folder_open(struct profile *profile, const char *folder);
