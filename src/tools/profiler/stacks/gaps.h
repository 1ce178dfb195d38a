/* SPDX-License-Identifier: MIT */

#pragma once

#include "process.h"
#include "profiler/model/profile.h"

/* Adds notes for the user to the profile if a thread ran mostly without stack
 * samples, or if the stacks of waiting threads could not be read. Each note
 * gives the likely reason. */
void gaps_explain(const struct raw_stacks *raw, struct profile *profile);
