/* SPDX-License-Identifier: MIT */

/* Prints the tables of the text summary, such as those of the costliest draws,
 * functions and kernels.
 */

#pragma once

#include <stdio.h>

#include "profiler/analysis/analysis.h"

void summary_put_context_tables(FILE *file, const struct analysis *analysis);
void summary_put_functions(FILE *file, const struct analysis *analysis);
void summary_put_queue_tables(FILE *file, const struct analysis *analysis);

/* Prints the text and a newline. The text may come from the profiled program,
 * so its control characters are replaced.
 */
void summary_end_line(FILE *file, const char *text);
