/* SPDX-License-Identifier: MIT */

/* A measurement's running sum of spans. */

#ifndef OA_SUM_H
#define OA_SUM_H

#include "stream/oa_history.h"
#include "oa_snapshot.h"

/* Starts out as zeros. */
struct oa_sum {
   struct oa_totals totals;

   /* On a time line that does not wrap. */
   int64_t first_ticks;
   int64_t last_ticks;
   int64_t last_submitted_ns;

   /* What Metrics Discovery's report tells beside the totals. */
   uint32_t first_report_timestamp;
   uint32_t first_gauge;
   uint32_t last_gauge;
};

/* Two snapshots of one batch that have landed. */
struct oa_interval {
   const struct oa_snapshot *begin;
   const struct oa_snapshot *end;
   struct oa_snapshot_layout wanted; /* both hold at least this */
   int64_t submitted_ns;             /* of the batch, by the CPU's clock */
};

/* Whether it needs the stream's reports. */
bool oa_interval_is_long(const struct oa_device *device,
                         const struct oa_interval *interval);

enum oa_bridge oa_interval_bridge(const struct oa_device *device,
                                  const struct oa_history *history,
                                  const struct oa_interval *interval);

/* Intervals come in the order of their batches. A long one needs a complete
 * bridge in the history.
 */
void oa_sum_add(struct oa_sum *sum, const struct oa_device *device,
                const struct oa_history *history,
                const struct oa_interval *interval);

#endif
