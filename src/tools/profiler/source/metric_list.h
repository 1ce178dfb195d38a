/* SPDX-License-Identifier: MIT */

/* The .json file's members `metrics` and `inputs`, written and read back. */

#pragma once

#include "profiler/profile.h"

/* An object with those two. */
json_t *metric_list_describe(const struct profile *profile);

/* Fills profile::metrics and ::inputs from an object that has them. False if
 * they are damaged.
 */
bool metric_list_read(struct profile *profile, const json_t *object);
