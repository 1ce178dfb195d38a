/* SPDX-License-Identifier: MIT */

/* When a running batch must give way, from Gen9 on: to a higher priority, at
 * the end of a time slice if anything waits, and to the kernel's heartbeat.
 */

#pragma once

#include "i915/request.h"

struct preemption {
   uint64_t slice_start_ns; /* when the running context was switched in */
   uint64_t busy_since_ns;  /* since the GPU was idle, or took a heartbeat */
};

extern struct preemption preemption;

enum interruption_kind {
   INTERRUPT_FOR_QUEUE, /* another of this process's requests */
   INTERRUPT_FOR_OTHER, /* another process's, or the kernel's heartbeat */
   INTERRUPT_BY_RESET,  /* a held batch has kept the others waiting too long */
};

struct interruption {
   uint64_t at_ns; /* NEVER if there is none */
   enum interruption_kind kind;
   const char *cause;
   uint64_t other_ns; /* how long the other side runs */
};

/* The first that is wanted of this request, even if it is held. */
struct interruption preemption_wanted(const struct request *running);
/* The first that will happen to it. */
struct interruption preemption_next(const struct request *running);

/* The GPU is between two jobs. A heartbeat that has been raised runs now, and
 * any does if the GPU was idle or reset.
 */
void preemption_note_gap(bool was_idle);
