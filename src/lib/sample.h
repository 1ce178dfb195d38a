/* SPDX-License-Identifier: MIT */

/* Samples of the whole GPU, from the live stream or from a file. */

#ifndef SAMPLE_H
#define SAMPLE_H

#include "library.h"

/* Adds up the steps between consecutive reports. Starts out as zeros. */
struct tally {
   struct oa_totals totals;
   uint64_t start_ticks; /* since the first report */
   uint64_t lost_ticks;
   bool lost;
   bool suspended; /* a suspend was among the causes of that */
};

static inline uint64_t
tally_end_ticks(const struct tally *tally)
{
   return tally->start_ticks + tally->totals.ticks + tally->lost_ticks;
}

/* A step of at most sample_store_safe_ticks(). */
void tally_add(struct tally *tally, const struct oa_device *device,
               const struct oa_report *from, const struct oa_report *to);

/* A step in which counters may have wrapped or been reset. */
void tally_skip(struct tally *tally, uint64_t ticks);

/* Starts the next one where this one ends. */
void tally_restart(struct tally *tally);

/* The next multiple of the interval after the tally's start. */
uint64_t tally_target_ticks(const struct tally *tally,
                            const struct oa_device *device,
                            uint64_t interval_ns);

/* A sample with the arrays behind it. */
struct sample_store {
   struct crocus_perf_sample sample;
   const struct crocus_perf_counter **counters;
   union crocus_perf_value *values;
};

/* With every counter NULL. */
bool sample_store_init(struct sample_store *store, size_t count);
void sample_store_finish(struct sample_store *store);

/* With those that the set lists and that need no batch. */
bool sample_store_init_for_set(struct sample_store *store,
                               const struct crocus_perf_set *set);

/* The longest step from one report to the next that its counters allow. */
uint64_t sample_store_safe_ticks(const struct sample_store *store,
                                 const struct crocus_perf_device *device,
                                 int set);

const struct crocus_perf_sample *
sample_store_fill(struct sample_store *store,
                  const struct crocus_perf_device *device, int set,
                  const struct tally *tally);

#endif
