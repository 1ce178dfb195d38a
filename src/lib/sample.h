/* SPDX-License-Identifier: MIT */

/*
 * Builds samples of the whole GPU from the periodic reports of its counters.
 * Samplers (on the live i915 perf stream) and recordings (from a file) share
 * this code.
 */

#ifndef SAMPLE_H
#define SAMPLE_H

#include "library.h"

/* The running total of one sample: the sum of the differences between
 * consecutive periodic reports of the GPU's counters. Initialize it with zeros.
 */
struct tally {
   struct oa_totals totals;

   /* When the sample starts, in ticks of the GPU's timestamp. Time 0 is the
    * first reading of the counters that the sampler or recording has.
    */
   uint64_t start_ticks;

   uint64_t lost_ticks;
   bool lost;
   bool suspended; /* some of the lost time was due to a system suspend */
};

static inline uint64_t
tally_end_ticks(const struct tally *tally)
{
   return tally->start_ticks + tally->totals.ticks + tally->lost_ticks;
}

/* Adds the difference between two reports of the GPU's counters to the sample's
 * running total. The two reports must be at most sample_store_safe_ticks()
 * apart, or a counter may have wrapped unnoticed.
 */
void tally_add(struct tally *tally, const struct oa_device *device,
               const struct oa_report *from, const struct oa_report *to);

/* Extends the sample by "ticks" of GPU time for which it has no counts, because
 * counters may have wrapped or been reset. That marks the sample as incomplete.
 */
void tally_skip(struct tally *tally, uint64_t ticks);

/* Clears the running total for the next sample, which starts where this one
 * ends.
 */
void tally_restart(struct tally *tally);

/* Returns the time, in ticks of the GPU's timestamp, at which the sample that
 * "tally" is adding up should end: the first multiple of interval_ns after its
 * start.
 */
uint64_t tally_target_ticks(const struct tally *tally,
                            const struct oa_device *device,
                            uint64_t interval_ns);

/* The sample that is returned to the library's user, together with the arrays
 * that it points to.
 */
struct sample_store {
   struct crocus_perf_sample sample;
   const struct crocus_perf_counter **counters;
   union crocus_perf_value *values;
};

/* Allocates a sample with room for "count" counters, which are all NULL at
 * first. Returns false if out of memory.
 */
bool sample_store_init(struct sample_store *store, size_t count);
void sample_store_finish(struct sample_store *store);

/* Like sample_store_init(), but fills in the counters that the metric set
 * lists, except those with needs_batch set. Only commands in a batch can read
 * those, so a sample of the whole GPU cannot have them.
 */
bool sample_store_init_for_set(struct sample_store *store,
                               const struct crocus_perf_set *set);

/* Returns the longest time, in GPU timestamp ticks, in which none of the
 * sample's counters can wrap all the way round. Two readings that are further
 * apart cannot be subtracted.
 */
uint64_t sample_store_safe_ticks(const struct sample_store *store,
                                 const struct crocus_perf_device *device,
                                 int set);

const struct crocus_perf_sample *
sample_store_fill(struct sample_store *store,
                  const struct crocus_perf_device *device, int set,
                  const struct tally *tally);

#endif
