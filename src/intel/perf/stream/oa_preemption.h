/* SPDX-License-Identifier: MIT */

/*
 * From Gen9 the GPU can switch to another context in the middle of a span. We
 * never prevent that, because a batch that cannot be preempted freezes the
 * desktop until the kernel resets it. This file finds out whether it happened,
 * and what the span keeps:
 *
 * Input                 Gen9, Gen11                   Gen12
 * --------------------  ----------------------------  -------------------------
 * GPU time              from CTX_TIMESTAMP            from CTX_TIMESTAMP
 * statistics            saved with the context        saved with the context
 * A counters            cut out, see oa_share.h       saved with the context
 * the clock             cut out                       kept, once it is seen to
 *                                                     stop with the context
 * B and C               cut out                       lost
 * PERFCNT               lost
 *
 * It holds what the process has learned of one GPU's clocks. Any thread may
 * call any function.
 */

#ifndef OA_PREEMPTION_H
#define OA_PREEMPTION_H

#include "util/simple_mtx.h"

#include "hw/oa_interval.h"
#include "i915/oa_kernel.h"

struct oa_preemption {
   const struct oa_kernel *kernel;
   const struct oa_device *device;

   simple_mtx_t lock; /* guards the rest */

   /* Gen11. */
   struct oa_clock_rate rate;
   unsigned failed_calibrations;

   /* Gen12: what the clock in a context's reports does while it is switched
    * out, and the GPU's frequency in the last span that was not.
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

/* Call before measuring these inputs (enum oa_input). The first call on Gen11
 * measures the context clock's rate, and waits a few milliseconds for the GPU.
 * Fails only if out of memory.
 */
enum oa_status oa_preemption_prepare(struct oa_preemption *preemption,
                                     unsigned inputs);

/* For an interval that is narrowed to the outcome. Fills in its residency and
 * own time, and takes from both what the table above says is lost. It makes no
 * system call unless the context was switched out.
 */
void oa_preemption_check(struct oa_preemption *preemption,
                         struct oa_interval *interval,
                         struct oa_outcome *outcome);

/* Call for an interval that has been checked against the stream. */
void oa_preemption_learn(struct oa_preemption *preemption,
                         const struct oa_interval *interval);

#endif
