/* SPDX-License-Identifier: MIT */

/* Finds the functions that limit the frame rate by spinning.
 *
 * Such a function spends its time reading the clock. So does a function that
 * works for a fixed time. The frame times tell the two apart: when the rest of
 * a frame takes longer, a limiter spins for less time, and the other function
 * does not. */

#pragma once

#include "code_map.h"

/* Finds the functions that limit the frame rate by spinning. Returns an array
 * with, for each function, the mean time in ns of the frames that it limits, or
 * 0 if it limits none. The caller frees the array. */
double *limiters_find(const struct profile *profile,
                      const struct code_map *map);
