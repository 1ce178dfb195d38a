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

   /* The count of system suspends that earlier samples have reported. If the
    * present count differs, a sample with lost time gets CROCUS_PERF_SUSPENDED
    * instead of CROCUS_PERF_REPORTS_LOST.
    */
   unsigned suspensions;

   struct oa_timed_report cursor; /* the last report that was added up */
   /* False at the start and after a long time without reports. cursor.report is
    * then not valid, so the time from cursor.ticks to the next report counts as
    * lost.
    */
   bool has_report;

   struct tally pending;
   struct tally all; /* the sum of all samples returned so far */
};

/* Waits for the next report of the i915 perf stream, and starts the first
 * sample at that report. The sampler must have acquired the stream.
 */
enum crocus_perf_status sampler_start(struct crocus_perf_sampler *sampler);

#endif
