/* SPDX-License-Identifier: MIT */

/*
 * The status of a measurement, which says why some of its values are missing.
 */

#ifndef OA_STATUS_H
#define OA_STATUS_H

#include "oa_tables.h"

/* These are the values of the GL counter "Result Status". Programs store them,
 * so add a new status only at the end.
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

/* Returns a short name for the status, such as "reports lost", to show to
 * users.
 */
const char *oa_status_name(enum oa_status status);

/* Returns a message for users that says what happened and what to do. */
const char *oa_status_explanation(enum oa_status status);

/* Returns whether this status invalidates every counter. Under the other
 * statuses, at least the pipeline statistics are still valid.
 */
static inline bool
oa_status_voids_all(enum oa_status status)
{
   return status == OA_STATUS_GPU_RESET || status == OA_STATUS_NO_MEMORY ||
          status == OA_STATUS_TOO_LONG;
}

/* The status of a measurement, and which of the raw hardware totals behind its
 * counters are lost. "wanted" and "lost" are masks of enum oa_input.
 */
struct oa_outcome {
   enum oa_status status;
   /* The raw hardware totals from which the measurement's counters are
    * computed, as a mask of enum oa_input.
    */
   uint8_t wanted;
   uint8_t lost;
};

/* Records in *outcome that a measurement has lost the raw hardware totals in
 * "inputs" (a mask of enum oa_input), for the reason "status". Nothing happens
 * if the measurement needs none of them, unless the status invalidates every
 * counter.
 *
 * After several failures, outcome->status names the one that lost the most, or
 * the earliest in a tie. That matters because lost counters read as 0, and the
 * status is how a program knows which zeros are not real.
 */
void oa_outcome_lose(struct oa_outcome *outcome, enum oa_status status,
                     unsigned inputs);

/* Records a failure that loses everything from the counter hardware (the OA
 * unit), or every counter if oa_status_voids_all() is true for it.
 */
static inline void
oa_outcome_flag(struct oa_outcome *outcome, enum oa_status status)
{
   oa_outcome_lose(outcome, status,
                   oa_status_voids_all(status) ? OA_ALL_INPUTS
                                               : OA_UNIT_INPUTS);
}

/* Returns the raw totals that the measurement wants and has not lost, as a mask
 * of enum oa_input.
 */
static inline unsigned
oa_outcome_inputs(const struct oa_outcome *outcome)
{
   return outcome->wanted & ~outcome->lost;
}

#endif
