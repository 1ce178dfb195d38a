/* SPDX-License-Identifier: MIT */

/* Merges the rows of all contexts and rounds of one run, and passes them to a
 * visitor in the order of their frames.
 */

#pragma once

#include "spool_tables.h"

void spool_read_rows(const struct profile *profile,
                     const struct spool_tables *tables, unsigned run,
                     const struct visitor *visitor);
