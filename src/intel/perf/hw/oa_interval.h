/* SPDX-License-Identifier: MIT */

/* Two snapshots that have landed, and what they show of their own worth. */

#ifndef OA_INTERVAL_H
#define OA_INTERVAL_H

#include "oa_clock_rate.h"
#include "oa_snapshot.h"

/* Whether the context was on the GPU from one snapshot to the other. */
enum oa_residency {
   OA_STAYED,
   OA_SWITCHED,
   /* The context clock's rate is not known well enough for so long an interval.
    * The stream's reports can tell.
    */
   OA_MAY_HAVE_SWITCHED,
   /* It stayed, and the stream shows that nothing at all held its clock up. */
   OA_UNDISTURBED,
};

struct oa_interval {
   const struct oa_snapshot *begin;
   const struct oa_snapshot *end;
   struct oa_snapshot_layout wanted; /* both hold at least this */
   unsigned inputs;                  /* enum oa_input: those that matter */
   int64_t submitted_ns;             /* of the batch, by the CPU's clock */
   bool in_compute_slot;
   bool is_empty; /* known to hold no command */

   /* From oa_interval_find_residency(). The time is that of the context's own
    * clock, in ticks of the GPU's.
    */
   enum oa_residency residency;
   uint64_t own_ticks;
   uint64_t own_error_ticks;
};

/* Keeps to the inputs that the outcome has left. */
void oa_interval_drop_lost_inputs(struct oa_interval *interval,
                                  const struct oa_outcome *outcome);

uint64_t oa_interval_begin_ticks(const struct oa_interval *interval);
uint64_t oa_interval_ticks(const struct oa_interval *interval);

/* The same without the time in which the context was switched out. */
uint64_t oa_interval_own_ticks(const struct oa_interval *interval);

/* Whether a counter that matters could wrap all the way between its reports. */
bool oa_interval_is_long(const struct oa_device *device,
                         const struct oa_interval *interval);

/* Whether other contexts' share may have to be cut out of its reports. */
bool oa_interval_needs_cutting(const struct oa_device *device,
                               const struct oa_interval *interval);

/* Whether its counts come from the stream, for either of those reasons. */
bool oa_interval_needs_stream(const struct oa_device *device,
                              const struct oa_interval *interval);

/* Compares the two clocks, in snapshots that hold them. False if they do not
 * tell the context's own time: its clock has wrapped while it was switched out,
 * or was corrupted by a restore, or has an unknown rate.
 */
bool oa_interval_find_residency(struct oa_interval *interval,
                                struct oa_clock_rate rate);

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
