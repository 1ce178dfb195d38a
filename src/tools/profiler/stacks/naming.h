/* SPDX-License-Identifier: MIT */

#pragma once

#include "process.h"
#include "profiler/model/stacks.h"

/* Turns the addresses of a run into the model's modules, functions and stacks,
 * and adds the threads and their samples.
 */
void name_stacks(struct raw_stacks *raw, struct stacks *stacks);
