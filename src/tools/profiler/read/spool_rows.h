/* SPDX-License-Identifier: MIT */

/* Merges the measurements of all contexts and all replay passes of one run of
 * --repeat, and passes them to the visitor in the order of their frames.
 */

#pragma once

#include "spool_tables.h"

void spool_read_rows(const struct profile *profile,
                     const struct spool_tables *tables, unsigned run,
                     const struct visitor *visitor);
