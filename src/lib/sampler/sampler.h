/* SPDX-License-Identifier: MIT */

#ifndef SAMPLER_H
#define SAMPLER_H

#include "sample.h"

struct crocus_perf_sampler {
   struct crocus_perf_device *device;
   int set;
   bool entered;
   enum crocus_perf_status *support; /* for each name */
   struct sample_store store;

   struct oa_timed_report cursor; /* the last report taken */
   uint64_t after_ticks;          /* the next one comes after this */
   bool broken;                   /* and cannot be compared with the cursor */
   uint64_t era;

   struct tally pending;
   struct tally all; /* of the samples handed out */
};

/* Puts the cursor on the next report of a stream that has been entered. */
enum crocus_perf_status sampler_seat(struct crocus_perf_sampler *sampler);

#endif
