/* SPDX-License-Identifier: MIT */

/* The fewest sets that together supply a list of counters. */

#ifndef OA_PLAN_H
#define OA_PLAN_H

#include "oa_select.h"

/* Stores each counter's pass and returns how many there are; 0 for no counters,
 * or -1 if out of memory. Some set, or none, must supply each counter.
 */
int oa_plan_passes(const struct oa_metrics *metrics,
                   struct oa_selection selection, unsigned *passes);

#endif
