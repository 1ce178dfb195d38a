/* SPDX-License-Identifier: MIT */

/* Why a measurement is not exact. */

#ifndef OA_STATUS_H
#define OA_STATUS_H

#include "oa_tables.h"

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
   OA_STATUS_UNREADABLE = 12,
   OA_STATUS_SUSPENDED = 13,
   OA_STATUS_COUNT,
};

/* A word or two, for tables. */
const char *oa_status_name(enum oa_status status);

/* The cause and its cure. */
const char *oa_status_explanation(enum oa_status status);

/* The other causes leave the pipeline statistics. */
static inline bool
oa_status_voids_all(enum oa_status status)
{
   return status == OA_STATUS_GPU_RESET || status == OA_STATUS_NO_MEMORY ||
          status == OA_STATUS_TOO_LONG;
}

/* How a measurement has fared. The masks are of enum oa_input. */
struct oa_outcome {
   enum oa_status status;
   uint8_t wanted; /* what its counters are computed from */
   uint8_t lost;
};

/* For a cause that costs only some inputs. It counts only if one of them is
 * wanted. The first cause stands, unless a later one costs more: a client tells
 * by the status which of its zeros may stand for lost counters.
 */
void oa_outcome_lose(struct oa_outcome *outcome, enum oa_status status,
                     unsigned inputs);

/* For a cause that costs all that the OA unit counts, or everything. */
static inline void
oa_outcome_flag(struct oa_outcome *outcome, enum oa_status status)
{
   oa_outcome_lose(outcome, status,
                   oa_status_voids_all(status) ? OA_ALL_INPUTS
                                               : OA_UNIT_INPUTS);
}

/* What is wanted and not lost so far. */
static inline unsigned
oa_outcome_inputs(const struct oa_outcome *outcome)
{
   return outcome->wanted & ~outcome->lost;
}

#endif
