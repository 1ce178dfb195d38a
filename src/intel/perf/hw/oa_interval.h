/* SPDX-License-Identifier: MIT */

/* Two snapshots that have landed, and what they show of their own worth. */

#ifndef OA_INTERVAL_H
#define OA_INTERVAL_H

#include "oa_snapshot.h"

struct oa_interval {
   const struct oa_snapshot *begin;
   const struct oa_snapshot *end;
   struct oa_snapshot_layout wanted; /* both hold at least this */
   unsigned inputs;                  /* enum oa_input: those that matter */
   int64_t submitted_ns;             /* of the batch, by the CPU's clock */
   bool in_compute_slot;
};

/* Keeps to the inputs that the outcome has left. */
void oa_interval_narrow(struct oa_interval *interval,
                        const struct oa_outcome *outcome);

uint64_t oa_interval_begin_ticks(const struct oa_interval *interval);
uint64_t oa_interval_ticks(const struct oa_interval *interval);

/* Whether a counter that matters could wrap all the way between its reports. */
bool oa_interval_is_long(const struct oa_device *device,
                         const struct oa_interval *interval);

/* Flags the outcome if the GPU switched to another context in between.
 * *rates_ruled_out starts as 0, and keeps what intervals have shown of the
 * context clock's rate.
 */
void oa_interval_check_switch(const struct oa_device *device,
                              const struct oa_interval *interval,
                              unsigned *rates_ruled_out,
                              struct oa_outcome *outcome);

/* Learns as much from a snapshot's calibration alone. */
void oa_interval_calibrate(const struct oa_device *device,
                           const struct oa_snapshot *snapshot,
                           unsigned *rates_ruled_out);

/* Gen12's two units answer a batch even while they are off. */

/* Whether a report holds zeros in place of counters. */
bool oa_interval_has_blank_report(const struct oa_device *device,
                                  const struct oa_interval *interval);

enum oa_global_unit {
   OA_GLOBAL_UNIT_RAN,
   OA_GLOBAL_UNIT_STOOD_STILL,
   OA_GLOBAL_UNIT_READ_ZERO, /* it is off, or hidden from batches */
};

/* For snapshots with global counters. */
enum oa_global_unit oa_interval_global_unit(const struct oa_interval *interval);

#endif
