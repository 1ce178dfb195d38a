/* SPDX-License-Identifier: MIT */

/*
 * A provider supplies the values of some metrics for one context, for example
 * from timer queries or from hardware counters. Each provider's struct starts
 * with a struct provider. Its constructor calls row_queue_claim() for each
 * metric that it can supply, which assigns the metric to the first provider
 * that asks. It then calls row_queue_add_provider().
 */

#pragma once

#include "text.h"
#include "writer.h"

/* The measurement of one draw, pass or frame, from its creation until it is
 * written to a file. (It has nothing to do with stack samples.) The struct is
 * then reused with provider_data intact, so that the query objects in there can
 * be reused too.
 */
struct sample {
   /* The next sample in the queue or in the free list. */
   struct sample *next;

   /* The next entry in the list of all allocated samples, through which
    * row_queue_clear() frees them.
    */
   struct sample *next_made;

   /* Numbers the samples in the order in which they were begun. */
   uint64_t serial;

   struct spool_row row;
   const char *call;
   struct text *label;
   struct text *group;
   struct text *framebuffer_label;

   bool has_values;

   /* row_queue_begin() has started measuring, so there are results to read. */
   bool is_begun;

   /* The time spent in the measured API calls, apart from compiling. */
   uint64_t in_calls_ns;

   /* How long the driver compiled shaders during this measurement while the GPU
    * may have sat idle. It is subtracted from the measured GPU time.
    */
   uint64_t stalled_ns;

   /* For --explain, which repeats some draws in experiments: "tag" points to
    * the layer's data about a group of similar draws, and place_in_kind counts
    * the draws of that group that came before this one in its frame. That lets
    * the layer find the same draw in a later frame.
    */
   void *tag;
   uint32_t place_in_kind;

   /* With --explain, the layer repeats some draws alone to see why they are
    * slow. This is the draw's GPU time in such a repeat. It is 0 if the draw
    * was not chosen for that, and NaN if it was chosen but could not be
    * repeated.
    */
   double experiment_ns;

   struct attachment *attachments;
   _Alignas(8) char provider_data[];
};

/* Describes one API call that gives the GPU work, such as a draw. Each API's
 * layer defines this struct in its own way.
 */
struct work;

struct provider {
   const struct provider_ops *ops;

   /* Each measurement (struct sample) has private bytes for every source of
    * metrics. This is the offset of this source's bytes in
    * sample::provider_data.
    */
   size_t offset_B;
};

/* The operations of a provider, which is a source of some metrics' values, such
 * as timer queries. A "sample" is the measurement of one draw, pass or frame,
 * and is "open" between begin and end. Only "read" is required. No operation
 * may wait for the GPU, except before_last_reads.
 */
struct provider_ops {
   /* How many bytes the provider needs in each sample. They start as zeros. */
   size_t sample_B;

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

   /* Called when the open sample will get no work for a while, so that the
    * provider can leave out the time in which the GPU is idle.
    */
   void (*pause)(struct provider *provider, struct sample *sample);

   /* Called when the program is about to use the GPU's counters itself, so that
    * the provider can release them. "open" is the open sample, or NULL.
    */
   void (*yield)(struct provider *provider, struct sample *open);

   /* Called when the context is going away, before the layer waits for all
    * remaining results. The provider can do what is needed to make them arrive,
    * and may block.
    */
   void (*before_last_reads)(struct provider *provider);

   bool (*is_ready)(struct provider *provider, struct sample *sample);

   /* Called once before a batch of ready samples is read. */
   void (*before_reads)(struct provider *provider);

   /* Stores the values of the provider's metrics. If the driver gave no values,
    * it stores the reason in the sample's status.
    */
   void (*read)(struct provider *provider, struct sample *sample,
                double *values);

   /* clear_sample frees what the provider has allocated for one sample, and
    * clear frees the rest. Neither deletes API objects, because those are
    * destroyed with their context. The caller frees the provider's struct
    * afterwards.
    */
   void (*clear_sample)(struct provider *provider, struct sample *sample);
   void (*clear)(struct provider *provider);
};

static inline void *
provider_data(const struct provider *provider, struct sample *sample)
{
   return sample->provider_data + provider->offset_B;
}

/* Stores one metric's value. "metric" is an index from row_queue_claim(); if it
 * is -1, nothing is stored.
 */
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
