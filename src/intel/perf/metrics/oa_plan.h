/* SPDX-License-Identifier: MIT */

/*
 * The GPU runs one metric set at a time, so some lists of counters need several
 * passes over the same work. This code finds the fewest passes.
 */

#ifndef OA_PLAN_H
#define OA_PLAN_H

#include "oa_select.h"

/* Divides the counters among the fewest passes (repetitions of the measured
 * work), so that one metric set supplies each pass. passes[i] gets the pass of
 * the selection's counter i. Returns the number of passes: 0 for an empty
 * selection, or -1 if out of memory. Every counter must be supplied by some
 * metric set, or need none.
 */
int oa_plan_passes(const struct oa_metrics *metrics,
                   struct oa_selection selection, unsigned *passes);

#endif
