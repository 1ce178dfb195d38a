/* SPDX-License-Identifier: MIT */

/*
 * This folder implements the library's samplers, which measure the whole GPU
 * from the periodic reports of the i915 perf stream. A sampler submits nothing
 * to the GPU. It keeps its own position in the process's history of recent
 * reports, so several samplers can share the one stream.
 */

#ifndef SAMPLER_H
#define SAMPLER_H

#include "sample.h"

struct crocus_perf_sampler {
   struct crocus_perf_device *device;
   int set;
   struct oa_reader *reader;

   /* For each counter that the options name, OK if it is measured, or else the
    * reason why not.
    */
   enum crocus_perf_status *support;

   struct sample_store store;

   /* The longest time between two reports in which none of the counters can
    * wrap.
    */
   uint64_t longest_step_ticks;

   /* How many system suspends earlier samples have already reported. */
   unsigned suspensions;

   struct oa_timed_report cursor; /* the last report that was added up */
   /* If this is false, cursor.report is not valid, and only cursor.ticks is. */
   bool has_report;

   struct tally pending;
   struct tally all; /* the sum of all samples returned so far */
};

/* Waits for the next report of the i915 perf stream, and starts the first
 * sample at that report. The sampler must have acquired the stream.
 */
enum crocus_perf_status sampler_start(struct crocus_perf_sampler *sampler);

#endif
