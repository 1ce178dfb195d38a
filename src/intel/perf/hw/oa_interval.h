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
   /* The context stayed on the GPU, and the i915 perf stream reported no
    * context switch at all during the measured work. The context's own clock
    * (CTX_TIMESTAMP) therefore never stopped, so this work can be used to
    * measure that clock's rate.
    */
   OA_UNDISTURBED,
};

struct oa_interval {
   const struct oa_snapshot *begin;
   const struct oa_snapshot *end;

   /* Which counters, registers and clocks to take from "begin" and "end", the
    * two copies of the counters that the GPU stored. Those copies may contain
    * more values, because other measurements can share them.
    */
   struct oa_snapshot_layout wanted;

   /* The counters that are needed, as a mask of enum oa_input. */
   unsigned inputs;

   int64_t submitted_ns; /* the CPU's time when the batch was submitted */
   bool in_compute_slot;
   bool is_empty; /* we know that no command lies between "begin" and "end" */

   /* oa_interval_find_residency() sets the three members below. "residency"
    * says whether our context was preempted between "begin" and "end". If it
    * was or may have been, own_ticks is how long the context really ran,
    * measured by its own clock (CTX_TIMESTAMP) and converted to ticks of the
    * GPU's clock (TIMESTAMP). own_error_ticks is the largest possible error of
    * own_ticks.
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

/* Finds out whether our context was preempted during an interval of GPU work.
 * The answer goes into interval->residency and, if it may have been preempted,
 * the time that it really ran goes into interval->own_ticks.
 *
 * The function compares the context's clock (CTX_TIMESTAMP), which stops during
 * a preemption, with the GPU's clock (TIMESTAMP). "rate" is the ratio of their
 * speeds, and the GPU must have stored both clocks at both ends of the
 * interval. Returns false if the context's running time cannot be worked out:
 * CTX_TIMESTAMP may have wrapped in a preempted interval, or a context restore
 * corrupted it, or its rate is unknown.
 */
bool oa_interval_find_residency(struct oa_interval *interval,
                                struct oa_clock_rate rate);

/* Gen12 has two counter units, one for the running context and one for the
 * whole GPU. A batch that reads either unit while it is off gets no error, only
 * zeros or frozen values. The functions below detect those values.
 */

/* Returns whether Gen12's per-context counter unit was off at the end of an
 * interval of GPU work. We infer that from its main bank of counters (the A
 * counters) being all zero. Always returns false on other generations.
 */
bool oa_interval_has_blank_report(const struct oa_device *device,
                                  const struct oa_interval *interval);

enum oa_global_unit {
   OA_GLOBAL_UNIT_RAN,
   OA_GLOBAL_UNIT_STOOD_STILL,
   /* The counters of Gen12's global counter unit all read as zero. Either the
    * unit is off, or batches cannot read its registers.
    */
   OA_GLOBAL_UNIT_READ_ZERO,
};

/* Returns whether Gen12's global counter unit (OAG) was running during the
 * interval. Its "begin" and "end" must both contain that unit's counters.
 */
enum oa_global_unit oa_interval_global_unit(const struct oa_interval *interval);

#endif
