/* SPDX-License-Identifier: MIT */

/*
 * Subtracts OA reports or snapshots from each other, and adds up the
 * differences.
 */

#ifndef OA_SUM_H
#define OA_SUM_H

#include "oa_interval.h"

/* The running total of a measurement's spans. Initialize it with zeros. */
struct oa_sum {
   struct oa_totals totals;

   int64_t first_ticks;
   int64_t last_ticks;
   int64_t last_submitted_ns;

   /* Values that only Metrics Discovery's report needs. */
   uint32_t first_report_timestamp;
   uint32_t first_gauge;
   uint32_t last_gauge;
};

/* Adds the clock, A, B and C counts between two reports to *totals. The reports
 * must be at most oa_device::safe_ticks apart, or a counter may have wrapped
 * unnoticed. The caller adds the elapsed time itself.
 */
void oa_add_report_step(struct oa_totals *totals,
                        const struct oa_report_format *format,
                        const struct oa_report *from,
                        const struct oa_report *to);

/* Adds the clock, A, B and C counts of "added" to *totals. */
void oa_add_report_counts(struct oa_totals *totals,
                          const struct oa_totals *added);

/* Adds one interval to the sum. Add intervals roughly in the order in which
 * their batches were submitted. If oa_interval_needs_stream() is true, the OA
 * counts are taken from stream_counts; otherwise that argument is ignored.
 */
void oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
                const struct oa_interval *interval,
                const struct oa_totals *stream_counts);

#endif
