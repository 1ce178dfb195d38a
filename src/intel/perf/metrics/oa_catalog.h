/* SPDX-License-Identifier: MIT */

/*
 * The counters, and the named groups of them, that a process can use, given the
 * GPU's topology and the process's permissions.
 */

#ifndef OA_CATALOG_H
#define OA_CATALOG_H

#include "oa_select.h"

struct oa_catalog {
   /* The counters of all groups, without duplicates. */
   struct oa_selection all;
   /* The usable counters of each named group in oa_platform::groups, in the
    * same order. A group that the process cannot use is empty.
    */
   struct oa_selection groups[];
};

/* Lists the counters that this GPU has and that can be computed from the raw
 * hardware totals in "inputs" (a mask of enum oa_input). Release the result
 * with free(). Returns NULL if out of memory.
 */
struct oa_catalog *oa_catalog_create(const struct oa_metrics *metrics,
                                     unsigned inputs);

#endif
