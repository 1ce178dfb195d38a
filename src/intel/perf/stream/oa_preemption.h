/* SPDX-License-Identifier: MIT */

/*
 * From Gen9 the GPU can switch to another context in the middle of a
 * measurement. We never prevent that, because a batch that cannot be preempted
 * freezes the desktop until the kernel resets it. This file finds out whether a
 * measurement was preempted, and which of its counters are still right:
 *
 * Counters     Gen9, Gen11                     Gen12
 * -----------  ------------------------------  -------------------------------
 * GPU time     taken from CTX_TIMESTAMP        taken from CTX_TIMESTAMP
 * statistics   saved with the context          saved with the context
 * A counters   corrected, see oa_share.h       saved with the context
 * GPU clocks   corrected                       right, once we have seen that
 *                                              they stop with the context
 * B and C      corrected                       lost
 * PERFCNT      lost
 *
 * struct oa_preemption stores what the process has learned about one GPU's
 * clocks. Any thread may call any function.
 */

#ifndef OA_PREEMPTION_H
#define OA_PREEMPTION_H

#include "util/simple_mtx.h"

#include "hw/oa_interval.h"
#include "i915/oa_kernel.h"

struct oa_preemption {
   const struct oa_kernel *kernel;
   const struct oa_device *device;

   simple_mtx_t lock; /* guards the members below */

   /* Gen11 only: the measured rate of CTX_TIMESTAMP, and how many attempts to
    * measure it have failed.
    */
   struct oa_clock_rate rate;
   unsigned failed_calibrations;

   /* Gen12 only: report_clock says whether the cycle counter of a context's own
    * counter unit stops while the context is preempted, which we learn by
    * observation. unswitched_hz is the GPU's frequency in the last measurement
    * that was not preempted. If a preempted measurement shows the same number
    * of cycles per second of its own running time, the counter stops.
    */
   enum {
      OA_REPORT_CLOCK_UNKNOWN,
      OA_REPORT_CLOCK_STOPS,
      OA_REPORT_CLOCK_RUNS_ON,
   } report_clock;
   double unswitched_hz;
};

void oa_preemption_init(struct oa_preemption *preemption,
                        const struct oa_kernel *kernel,
                        const struct oa_device *device);

/* Prepares for detecting preemption in a measurement of "inputs" (a mask of
 * enum oa_input). Only Gen11 needs this: the first call measures the rate of
 * CTX_TIMESTAMP, and waits a few milliseconds for the GPU to do so. Fails only
 * if out of memory.
 */
enum oa_status oa_preemption_prepare(struct oa_preemption *preemption,
                                     unsigned inputs);

/*
 * Finds out whether the interval was preempted, and fills in its "residency"
 * (whether our context stayed on the GPU) and "own_ticks" (how long it really
 * ran). Counters that the preemption spoiled beyond correction are marked as
 * lost in *outcome and dropped from the interval.
 *
 * Call oa_interval_drop_lost_inputs() first. This function makes no system call
 * unless the interval was preempted.
 */
void oa_preemption_check(struct oa_preemption *preemption,
                         struct oa_interval *interval,
                         struct oa_outcome *outcome);

/* On Gen11, detecting preemption needs the rate of the context's own clock
 * (CTX_TIMESTAMP), which we have to measure. If no context switch happened
 * during this interval of GPU work, this function uses the interval to make
 * that rate more precise. Call it after oa_reader_check(), which records in the
 * interval whether there was a switch.
 */
void oa_preemption_learn(struct oa_preemption *preemption,
                         const struct oa_interval *interval);

#endif
