/* SPDX-License-Identifier: MIT */

/* Decides when a running batch is preempted, which is possible from Gen9. There
 * are three causes: a request of higher priority, the end of a time slice while
 * another request waits, and the kernel's heartbeat, a periodic request that
 * checks whether the GPU still responds. A preemption can fall inside a draw or
 * between any two commands.
 */

#pragma once

#include "i915/request.h"

struct preemption {
   /* The GPU time at which the running context was switched in. */
   uint64_t slice_start_ns;

   /* The GPU time at which the GPU was last idle or last ran a heartbeat, the
    * kernel's periodic check that the GPU responds.
    */
   uint64_t busy_since_ns;
};

extern struct preemption preemption;

enum interruption_kind {
   /* Preempted by another request of this process. */
   INTERRUPT_FOR_QUEUE,

   /* Preempted by another process, or by the kernel's periodic check that the
    * GPU responds.
    */
   INTERRUPT_FOR_OTHER,

   /* The batch cannot be preempted and has kept others waiting too long, so the
    * kernel resets it.
    */
   INTERRUPT_BY_RESET,
};

struct interruption {
   /* The GPU time of the interruption, or NEVER if there is none. */
   uint64_t at_ns;

   enum interruption_kind kind;
   const char *cause;

   /* For INTERRUPT_FOR_OTHER: how long the preempting work runs. */
   uint64_t other_ns;
};

/* Returns the earliest preemption that the kernel would ask of the running
 * request, ignoring whether the request has preemption disabled.
 */
struct interruption preemption_wanted(const struct request *running);

/* Returns the earliest interruption that will really happen to the running
 * request. That is a preemption or, if the request has preemption disabled, a
 * reset.
 */
struct interruption preemption_next(const struct request *running);

/* Call this when the GPU is between two jobs. If the pending heartbeat (the
 * kernel's periodic check that the GPU responds) can run now, the wait for the
 * next one starts. It can run if its priority has been raised to normal, or if
 * was_idle is set, which means that the GPU was idle or has been reset.
 */
void preemption_note_gap(bool was_idle);
