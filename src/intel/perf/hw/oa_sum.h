/* SPDX-License-Identifier: MIT */

/*
 * Subtracts readings of the GPU's counters from each other, and adds up the
 * differences.
 */

#ifndef OA_SUM_H
#define OA_SUM_H

#include "oa_interval.h"

/* The running total of a measurement, which may consist of several intervals of
 * GPU work. Initialize it with zeros.
 */
struct oa_sum {
   struct oa_totals totals;

   int64_t first_ticks;
   int64_t last_ticks;
   int64_t last_submitted_ns;

   /* The members below are needed only in the report for Intel's Metrics
    * Discovery library.
    */
   uint32_t first_report_timestamp;
   uint32_t first_gauge;
   uint32_t last_gauge;
};

/* Adds to *totals how much each counter grew between the hardware reports
 * "from" and "to". That covers the count of GPU cycles and all three banks of
 * counters (A, B and C), but not the elapsed time, which the caller adds
 * itself. The reports must be at most oa_device::safe_ticks apart, or a counter
 * may have wrapped unnoticed.
 */
void oa_add_report_step(struct oa_totals *totals,
                        const struct oa_report_format *format,
                        const struct oa_report *from,
                        const struct oa_report *to);

/* Adds the counts of GPU cycles and of the hardware's A, B and C counters in
 * "added" to *totals. Times and register totals are not added.
 */
void oa_add_report_counts(struct oa_totals *totals,
                          const struct oa_totals *added);

/* Adds the time and counts of one interval of GPU work to the sum. Add
 * intervals roughly in the order in which their batches were submitted, since
 * that is how wraps of the GPU's timestamp are counted. For a long or preempted
 * interval (oa_interval_needs_stream()), the caller works out the hardware
 * counters from the i915 perf stream and passes them in stream_counts;
 * otherwise that argument is ignored.
 */
void oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
                const struct oa_interval *interval,
                const struct oa_totals *stream_counts);

#endif
