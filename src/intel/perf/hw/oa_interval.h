/* SPDX-License-Identifier: MIT */

/*
 * An interval is a pair of snapshots, which are copies of the counters that the
 * GPU has written. These functions work out from the snapshots alone how long
 * it lasted, whether it was preempted, and whether its counters can be trusted.
 */

#ifndef OA_INTERVAL_H
#define OA_INTERVAL_H

#include "oa_clock_rate.h"
#include "oa_snapshot.h"

/* Whether our context stayed on the GPU for the whole interval between two
 * readings of the counters, or was preempted.
 */
enum oa_residency {
   OA_STAYED,
   OA_SWITCHED,
   /* The measured work took so long that a preemption cannot be ruled out by
    * comparing the context's clock with the GPU's, since the ratio of their
    * rates is known only roughly. The context-switch reports of the i915 perf
    * stream will decide.
    */
   OA_MAY_HAVE_SWITCHED,
   /* The context stayed on the GPU, and the i915 perf stream has no
    * context-switch report at all in the interval. Such an interval can be used
    * to measure the rate of CTX_TIMESTAMP.
    */
   OA_UNDISTURBED,
};

struct oa_interval {
   const struct oa_snapshot *begin;
   const struct oa_snapshot *end;

   /* Which counters, registers and clocks to take from "begin" and "end". The
    * GPU may have stored more in them, for other measurements.
    */
   struct oa_snapshot_layout wanted;

   /* The counters that are needed, as a mask of enum oa_input. */
   unsigned inputs;

   int64_t submitted_ns; /* the CPU's time when the batch was submitted */
   bool in_compute_slot;
   bool is_empty; /* we know that no command lies between "begin" and "end" */

   /* oa_interval_find_residency() sets the three members below. own_ticks is
    * how long the context really ran, measured by CTX_TIMESTAMP and converted
    * to TIMESTAMP ticks, and own_error_ticks is the largest error of that time.
    */
   enum oa_residency residency;
   uint64_t own_ticks;
   uint64_t own_error_ticks;
};

/* Restricts interval->inputs and interval->wanted to the counters that *outcome
 * has not marked as lost, so that later steps neither check nor add up the lost
 * ones.
 */
void oa_interval_drop_lost_inputs(struct oa_interval *interval,
                                  const struct oa_outcome *outcome);

uint64_t oa_interval_begin_ticks(const struct oa_interval *interval);
uint64_t oa_interval_ticks(const struct oa_interval *interval);

/* Returns the interval's length without the time in which its context was
 * preempted.
 */
uint64_t oa_interval_own_ticks(const struct oa_interval *interval);

/* Returns whether the interval is so long that a needed counter could wrap all
 * the way round between its begin and its end.
 */
bool oa_interval_is_long(const struct oa_device *device,
                         const struct oa_interval *interval);

/* Returns whether other contexts' counts may have to be subtracted from the
 * interval's. That is so if it may have been preempted on Gen9 or Gen11, whose
 * counters count the whole GPU.
 */
bool oa_interval_needs_cutting(const struct oa_device *device,
                               const struct oa_interval *interval);

/* Returns whether the interval's counts must come from the i915 perf stream's
 * reports, because it was preempted or is so long that a counter could wrap.
 */
bool oa_interval_needs_stream(const struct oa_device *device,
                              const struct oa_interval *interval);

/* Finds out whether the interval was preempted, and sets its "residency" and
 * own_ticks. It compares CTX_TIMESTAMP, which stops during a preemption, with
 * TIMESTAMP. "rate" is the ratio of their speeds, and the interval's "begin"
 * and "end" must both contain these clocks. Returns false if the context's
 * running time cannot be worked out: CTX_TIMESTAMP may have wrapped in a
 * preempted interval, or a context restore corrupted it, or its rate is
 * unknown.
 */
bool oa_interval_find_residency(struct oa_interval *interval,
                                struct oa_clock_rate rate);

/* On Gen12 a batch can read the context's and the global counter unit even
 * while they are off, and gets no error. The functions below recognize the
 * values that it gets then.
 */

/* Returns whether, on Gen12, the A counters at the interval's end are all zero
 * because the context's counter unit was off.
 */
bool oa_interval_has_blank_report(const struct oa_device *device,
                                  const struct oa_interval *interval);

enum oa_global_unit {
   OA_GLOBAL_UNIT_RAN,
   OA_GLOBAL_UNIT_STOOD_STILL,
   OA_GLOBAL_UNIT_READ_ZERO, /* the unit is off, or batches cannot read it */
};

/* Returns whether Gen12's global counter unit (OAG) was running during the
 * interval. Its "begin" and "end" must both contain that unit's counters.
 */
enum oa_global_unit oa_interval_global_unit(const struct oa_interval *interval);

#endif
