/* SPDX-License-Identifier: MIT */

/* The time that a set of intervals covers, with overlaps counted once. They may
 * come in any order and number: what does not fit a buffer goes to disk.
 */

#pragma once

#include <glib.h>

#include "scratch.h"

/* Starts as zero. */
struct coverage {
   GArray *latest;
   struct scratch runs; /* each sorted, and without overlaps */
   GArray *run_ends_B;
};

/* Ignores an interval that is empty, or has a NaN. */
void coverage_add(struct coverage *coverage, double start_ns, double end_ns);

/* Also frees all that it holds. */
double coverage_finish(struct coverage *coverage);
