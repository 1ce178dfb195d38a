/* SPDX-License-Identifier: MIT */

/*
 * This folder implements the library's samplers, which measure the whole GPU
 * from the periodic reports of the i915 perf stream. A sampler submits nothing
 * to the GPU. The process keeps the stream's recent reports (copies of the
 * counters) in memory, and each sampler has its own read position in them, so
 * several samplers can share the one stream.
 */

#ifndef SAMPLER_H
#define SAMPLER_H

#include "sample.h"

struct crocus_perf_sampler {
   struct crocus_perf_device *device;
   int set;
   struct oa_reader *reader;

   /* For each counter that the user asked for when creating the sampler:
    * CROCUS_PERF_OK if it is measured, or else the reason why not.
    */
   enum crocus_perf_status *support;

   struct sample_store store;

   /* The longest time, in ticks of the GPU's timestamp, in which none of the
    * sampler's counters can wrap all the way round. Two readings of the
    * counters that are further apart cannot be subtracted.
    */
   uint64_t longest_step_ticks;

   /* How many system suspends had happened when this sampler last accounted for
    * them. If a sample has a gap in its counts and there have been more
    * suspends since, the sample gets CROCUS_PERF_SUSPENDED instead of
    * CROCUS_PERF_REPORTS_LOST.
    */
   unsigned suspensions;

   /* The newest report (periodic copy of the GPU's counters) that the sampler
    * has processed. The next report is compared with this one.
    */
   struct oa_timed_report cursor;

   /* Whether cursor.report holds a valid copy of the GPU's counters. It does
    * not at the start, or after the GPU has sent none for a long time. The time
    * from cursor.ticks to the next report then has no counts, and is recorded
    * as lost.
    */
   bool has_report;

   struct tally pending;
   struct tally all; /* the sum of all samples returned so far */
};

/* Waits until the i915 perf stream delivers its next report (a copy of the
 * GPU's counters), and starts the first sample at that report. The caller must
 * already have called lib_acquire() for sampler->reader.
 */
enum crocus_perf_status sampler_start(struct crocus_perf_sampler *sampler);

#endif
