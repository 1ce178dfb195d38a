/* SPDX-License-Identifier: MIT */

/* The groups and counters that one device offers to one process. */

#ifndef OA_CATALOG_H
#define OA_CATALOG_H

#include "oa_select.h"

struct oa_catalog {
   /* Every counter of every group, once. */
   struct oa_selection all;
   /* As oa_platform::groups; a group that is not offered is empty. */
   struct oa_selection groups[];
};

/* Offers the counters that need only these inputs (enum oa_input). Release the
 * result with free(). NULL if out of memory.
 */
struct oa_catalog *oa_catalog_create(const struct oa_metrics *metrics,
                                     unsigned inputs);

#endif
