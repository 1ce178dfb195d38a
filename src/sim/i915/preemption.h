/* SPDX-License-Identifier: MIT */

/* Decides when a running batch is preempted, which is possible from Gen9. The
 * causes are work of higher priority, the end of a time slice while other work
 * waits, the kernel's heartbeat (a periodic job that checks whether the GPU
 * still responds), and simulator options that force a preemption. A preemption
 * can fall inside a draw or between any two commands.
 */

#pragma once

#include "i915/request.h"

struct preemption {
   /* The GPU time at which the running context was switched in. That context's
    * time slice, after which waiting work may preempt it, cannot start before
    * this time.
    */
   uint64_t slice_start_ns;

   /* The GPU time at which the GPU was last idle or last ran a heartbeat, the
    * kernel's periodic check that the GPU responds. The time of the next
    * heartbeat is worked out from it.
    */
   uint64_t busy_since_ns;
};

extern struct preemption preemption;

enum interruption_kind {
   /* The batch is preempted by other work that this process has queued. */
   INTERRUPT_FOR_QUEUE,

   /* Preempted by another process, or by the kernel's periodic check that the
    * GPU responds.
    */
   INTERRUPT_FOR_OTHER,

   /* The batch has preemption disabled and has kept other work waiting too
    * long, so the kernel resets it.
    */
   INTERRUPT_BY_RESET,
};

struct interruption {
   /* The GPU time at which the running batch is preempted or reset, or NEVER if
    * it can run undisturbed.
    */
   uint64_t at_ns;

   enum interruption_kind kind;
   const char *cause;

   /* How long the batch is kept off the GPU, if another process or the kernel
    * preempts it (INTERRUPT_FOR_OTHER).
    */
   uint64_t other_ns;
};

/* Returns when and why the kernel will next want to preempt the running batch,
 * whether or not the batch has preemption disabled. The result's at_ns is NEVER
 * if it will not.
 */
struct interruption preemption_wanted(const struct request *running);

/* Returns when and why the running batch will next be stopped. That is by a
 * preemption or, if the batch has preemption disabled and keeps others waiting
 * too long, by a reset.
 */
struct interruption preemption_next(const struct request *running);

/* Call this when the GPU is between two jobs. The kernel periodically queues a
 * "heartbeat" job to check that the GPU responds, and preempts a batch that
 * delays the heartbeat for too long. This function imitates a waiting heartbeat
 * running between the two jobs, by restarting the count towards that
 * preemption. It does so only if the heartbeat has already waited a whole
 * interval, or if was_idle is true. Pass true if the GPU was idle or has just
 * been reset.
 */
void preemption_note_gap(bool was_idle);
