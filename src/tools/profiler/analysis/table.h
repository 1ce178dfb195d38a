/* SPDX-License-Identifier: MIT */

/* Adds a source's rows up to passes, and the contexts' parts up to frames. */

#pragma once

#include "profiler/profile.h"

/* Shows the rows that were measured, each pass after its draws, and one row for
 * each frame after all of its contexts' passes. See struct row_source for
 * `frames_only`.
 */
void table_read(const struct profile *profile, unsigned run, bool frames_only,
                row_visitor *visit, void *data);
