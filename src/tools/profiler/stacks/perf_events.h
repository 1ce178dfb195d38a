/* SPDX-License-Identifier: MIT */

/* Samples the stacks of running threads with the kernel's perf events. */

#pragma once

#include "unwind.h"

struct perf_events {
   /* The buffers to which the kernel writes samples, one for each CPU. */
   GArray *buffers;

   /* Whether threads are also sampled while they run in the kernel, which needs
    * privilege.
    */
   bool covers_kernel;

   uint8_t *scratch;
};

struct perf_sample {
   pid_t process, thread;
   uint64_t time_ns;
   struct stack_copy copy;
};

/* Opens perf events that sample a thread's stack after every `interval_ns` of
 * its CPU time. A child that the calling thread forks afterwards inherits them,
 * and they start sampling when that child calls exec. Returns 0 or an errno.
 */
int perf_events_open(struct perf_events *events, uint64_t interval_ns);
void perf_events_close(struct perf_events *events);

/* Visits the samples that have arrived since the last call, oldest first. */
void perf_events_read(struct perf_events *events,
                      void (*visit)(const struct perf_sample *, void *data),
                      void *data);
