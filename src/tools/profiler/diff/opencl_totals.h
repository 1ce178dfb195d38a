/* SPDX-License-Identifier: MIT */

/* OpenCL's total times as series for `diff`: each kernel's, that of all
 * kernels, and that of all transfers.
 */

#pragma once

#include "side.h"

/* Fills in side::totals and side::untimed_status. */
void opencl_totals_read(struct side *side);
void opencl_total_free(void *series);

/* Adds a sentence for each total that only the second side has. */
void opencl_totals_note_new(const struct side *before, const struct side *after,
                            GPtrArray *remarks);
