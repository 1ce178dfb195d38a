/* SPDX-License-Identifier: MIT */

/*
 * Finds the functions that limit the frame rate by spinning.
 *
 * Such a function spends its time reading the clock. So does a function that
 * works for a fixed time, and the frames tell the two apart: a limiter gives
 * way when the rest of the frame takes longer, and a fixed time does not.
 */

#pragma once

#include "code_map.h"

/* Finds the functions that limit the frame rate by spinning. Returns an array
 * with, for each function, the mean time in ns of the frames that it limits, or
 * 0 if it limits none. The caller frees the array. */
double *limiters_find(const struct profile *profile,
                      const struct code_map *map);
