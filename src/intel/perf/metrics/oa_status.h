/* SPDX-License-Identifier: MIT */

/* Why a measurement is not exact. */

#ifndef OA_STATUS_H
#define OA_STATUS_H

#include <stdbool.h>

/* The values of the counter "Result Status". Clients store them, so a new
 * cause goes at the end.
 */
enum oa_status {
   OA_STATUS_EXACT = 0,
   OA_STATUS_BUSY = 1,
   OA_STATUS_HELD = 2,
   OA_STATUS_DENIED = 3,
   OA_STATUS_REFUSED = 4,
   OA_STATUS_REPORTS_LOST = 5,
   OA_STATUS_COMPUTE_UNCOUNTED = 6,
   OA_STATUS_GPU_RESET = 7,
   OA_STATUS_NO_MEMORY = 8,
   OA_STATUS_TOO_LONG = 9,
   OA_STATUS_PREEMPTED = 10,
   OA_STATUS_NO_DESCRIPTORS = 11,
   OA_STATUS_COUNT,
};

/* A word or two, for tables. */
const char *oa_status_name(enum oa_status status);

/* The cause and its cure. */
const char *oa_status_explanation(enum oa_status status);

/* The other causes cost only the counters that need the OA unit. */
static inline bool
oa_status_voids_all(enum oa_status status)
{
   return status == OA_STATUS_GPU_RESET || status == OA_STATUS_NO_MEMORY ||
          status == OA_STATUS_TOO_LONG;
}

/* The first cause stands, unless a later one costs more counters. */
static inline enum oa_status
oa_status_merge(enum oa_status first, enum oa_status later)
{
   if (first == OA_STATUS_EXACT ||
       (oa_status_voids_all(later) && !oa_status_voids_all(first)))
      return later;
   return first;
}

#endif
