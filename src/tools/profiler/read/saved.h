/* SPDX-License-Identifier: MIT */

/* Reads a profile from a .json file that `run` or `replay` saved. Files of
 * older versions are converted here and in saved_head.c, so no other code needs
 * to know of them.
 */

#pragma once

#include "profiler/model/profile.h"

/* Reads a saved .json profile into a newly initialised struct profile, except
 * for the frames and the individual measurements, which profile::read reads
 * later. On failure, prints an error and returns false. Damage in the frames
 * and measurements is found only by profile::read, which then sets
 * reader::is_damaged.
 */
bool saved_open(struct profile *profile, const char *path);

/* Reads only the stack samples from a file. On failure, prints an error and
 * returns false.
 */
bool saved_read_stacks(struct profile *profile, const char *path);
