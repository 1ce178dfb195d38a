/* SPDX-License-Identifier: MIT */

/* OpenCL's total times as series for `diff`: each kernel's, that of all
 * kernels, and that of all transfers.
 */

#pragma once

#include "side.h"

/* Adds a file's runs to side::totals. Returns the status of some command that
 * has no times, or NULL.
 */
const char *opencl_totals_add(struct side *side, const struct profile *profile);

/* After the side's last file. */
void opencl_totals_end(struct side *side);
void opencl_total_free(void *series);

/* Adds a sentence for each total that only the second side has. */
void opencl_totals_note_new(const struct side *before, const struct side *after,
                            GPtrArray *remarks);
