/* SPDX-License-Identifier: MIT */

#ifndef SAMPLER_H
#define SAMPLER_H

#include "sample.h"

struct crocus_perf_sampler {
   struct crocus_perf_device *device;
   int set;
   struct oa_reader *reader;
   enum crocus_perf_status *support; /* for each name */
   struct sample_store store;
   uint64_t longest_step_ticks; /* for the store's counters */
   unsigned suspensions;        /* those that earlier samples have shown */

   struct oa_timed_report cursor; /* the last report taken */
   bool has_report;               /* else the cursor is only a time */

   struct tally pending;
   struct tally all; /* of the samples handed out */
};

/* Puts the cursor on the next report of a stream that has been acquired. */
enum crocus_perf_status sampler_start(struct crocus_perf_sampler *sampler);

#endif
