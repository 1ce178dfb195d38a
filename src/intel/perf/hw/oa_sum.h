/* SPDX-License-Identifier: MIT */

/* Sums of the differences between reports, and between snapshots. */

#ifndef OA_SUM_H
#define OA_SUM_H

#include "oa_interval.h"

/* A measurement's running sum of spans. It starts out as zeros. */
struct oa_sum {
   struct oa_totals totals;

   int64_t first_ticks;
   int64_t last_ticks;
   int64_t last_submitted_ns;

   /* What Metrics Discovery's report tells beside the totals. */
   uint32_t first_report_timestamp;
   uint32_t first_gauge;
   uint32_t last_gauge;
};

/* Adds the clock, A, B and C counts between two reports that are at most
 * oa_device::safe_ticks apart. Time is the caller's to add.
 */
void oa_add_report_step(struct oa_totals *totals,
                        const struct oa_report_format *format,
                        const struct oa_report *from,
                        const struct oa_report *to);

/* Adds the clock, A, B and C counts of other totals. */
void oa_add_report_counts(struct oa_totals *totals,
                          const struct oa_totals *added);

/* Intervals come roughly in the order of their batches. One that needs the
 * stream adds the report counts of "stream_counts", which is not looked at
 * otherwise.
 */
void oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
                const struct oa_interval *interval,
                const struct oa_totals *stream_counts);

#endif
