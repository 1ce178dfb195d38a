/* SPDX-License-Identifier: MIT */

/*
 * A provider supplies the values of some metrics for one context, for example
 * from timer queries or from hardware counters. Each provider's struct starts
 * with a struct provider. Its constructor claims those of the requested metrics
 * that it can supply and that no earlier provider has claimed, and then calls
 * row_queue_add_provider().
 */

#pragma once

#include "text.h"
#include "writer.h"

/* A row, from its creation until it is written to the spool. (It has nothing to
 * do with stack samples.) The struct is then reused for another row with
 * provider_data intact, so that providers can reuse their query objects.
 */
struct sample {
   struct sample *next;      /* in the queue or the free list */
   struct sample *next_made; /* in the list of all allocated samples */

   /* Numbers the samples in the order in which they were begun. */
   uint64_t serial;

   struct spool_row row;
   const char *call;
   struct text *label;
   struct text *group;
   struct text *framebuffer_label;

   bool has_values;
   bool is_begun;        /* the providers have something to read */
   uint64_t in_calls_ns; /* time spent in the row's calls, except compiling */

   /* Compile time during which the GPU may have been idle. */
   uint64_t stalled_ns;

   /* For the experiments of --explain. */
   void *tag;
   uint32_t place_in_kind;
   double experiment_ns; /* 0 without one; NaN if the draw was left out */

   struct attachment *attachments;
   _Alignas(8) char provider_data[];
};

/* One call that gives the device work. Each layer defines its own. */
struct work;

struct provider {
   const struct provider_ops *ops;
   size_t offset_B; /* of its part of sample::provider_data */
};

/* Only "read" is required. No operation may wait for the GPU, except
 * before_last_reads.
 */
struct provider_ops {
   size_t sample_B; /* the bytes that it needs in each sample, initially zero */

   /* Only one sample is open at a time. Providers are begun from last to first,
    * and ended from first to last. So the first provider's measurement includes
    * the least of the others' overhead.
    */
   void (*begin)(struct provider *provider, struct sample *sample);
   void (*end)(struct provider *provider, struct sample *sample);

   /* Called before and after each API call that belongs to the open sample. */
   void (*before_work)(struct provider *provider, struct sample *sample,
                       const struct work *work);
   void (*after_work)(struct provider *provider, struct sample *sample,
                      const struct work *work);

   /* Called when the open sample will get no work for a while, so that the GPU
    * may go idle.
    */
   void (*pause)(struct provider *provider, struct sample *sample);

   /* Called when the program is about to use the GPU's counters itself. "open"
    * is the open sample, or NULL.
    */
   void (*yield)(struct provider *provider, struct sample *open);

   /* Called before the layer waits for all remaining rows. This one may block.
    */
   void (*before_last_reads)(struct provider *provider);

   bool (*is_ready)(struct provider *provider, struct sample *sample);

   /* Called once before a batch of ready samples is read. */
   void (*before_reads)(struct provider *provider);

   /* Stores the values of the provider's metrics. If it has none, it sets the
    * row's status to the reason.
    */
   void (*read)(struct provider *provider, struct sample *sample,
                double *values);

   /* These only free memory, because API objects are destroyed with their
    * context. The caller frees the provider itself afterwards.
    */
   void (*clear_sample)(struct provider *provider, struct sample *sample);
   void (*clear)(struct provider *provider);
};

static inline void *
provider_data(const struct provider *provider, struct sample *sample)
{
   return sample->provider_data + provider->offset_B;
}

/* "metric" is a result of row_queue_claim(). If it is -1, nothing is stored. */
static inline void
provider_set(double *values, int metric, double value)
{
   if (metric >= 0)
      values[metric] = value;
}

static inline void
sample_flag(struct sample *sample, uint32_t status)
{
   sample->row.status = spool_status_of_both(sample->row.status, status);
}
