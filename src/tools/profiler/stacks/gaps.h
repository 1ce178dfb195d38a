/* SPDX-License-Identifier: MIT */

#pragma once

#include "process.h"
#include "profiler/model/profile.h"

/* Notes in the profile which stacks are missing, and why. */
void gaps_explain(const struct raw_stacks *raw, struct profile *profile);
