/* SPDX-License-Identifier: MIT */

#pragma once

#include "process.h"
#include "profiler/model/stacks.h"

/* Looks up the executable or library, and the function, of each address in
 * `raw`, and fills `stacks` with the named call stacks, the threads and their
 * samples.
 */
void name_stacks(struct raw_stacks *raw, struct stacks *stacks);
