/* SPDX-License-Identifier: MIT */

/* Puts the threads, stacks and samples into the HTML report, as the data that
 * page/data/stacks.js reads.
 */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

void page_put_stacks(FILE *file, const struct analysis *analysis);
