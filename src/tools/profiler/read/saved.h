/* SPDX-License-Identifier: MIT */

/* A .json file of `run` or `replay`, of any version, as a profile. */

#pragma once

#include "profiler/model/profile.h"

/* Reads all but the frames and rows into a fresh profile. False after an error
 * message. Damage further on shows as reader::is_damaged after a reading.
 */
bool saved_open(struct profile *profile, const char *path);

/* Reads only the stack samples in a file. False after an error message. */
bool saved_read_stacks(struct profile *profile, const char *path);
