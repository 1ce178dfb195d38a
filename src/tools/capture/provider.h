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
 * then reused for a later measurement. provider_data, where the sources of
 * values (such as timer queries) keep their query objects, is left intact so
 * that those objects can be reused too.
 */
struct sample {
   /* The next struct sample in the list that this one is on: either the queue
    * of measurements that wait to be written, or the list of unused structs.
    */
   struct sample *next;

   /* The next entry in the list of all allocated samples, through which
    * row_queue_clear() frees them.
    */
   struct sample *next_made;

   /* A serial number, which gives the order in which row_queue_begin() started
    * the measurements of one queue.
    */
   uint64_t serial;

   struct spool_row row;
   const char *call;
   struct text *label;
   struct text *group;
   struct text *framebuffer_label;

   bool has_values;

   /* True if row_queue_begin() has started this measurement, so that there will
    * be results to read.
    */
   bool is_begun;

   /* The time spent in the measured API calls, apart from compiling. */
   uint64_t in_calls_ns;

   /* How long the driver compiled shaders during this measurement while the GPU
    * may have sat idle. It is subtracted from the measured GPU time.
    */
   uint64_t stalled_ns;

   /* These two members are for the option --explain, which repeats some draws
    * to see why they are slow. It sorts draws into groups of similar ones.
    * "tag" points to the data about this draw's group, and place_in_kind is how
    * many draws of that group came before this one in its frame. Together they
    * identify the same draw in a later frame.
    */
   void *tag;
   uint32_t place_in_kind;

   /* With the option --explain, the profiler repeats some draws alone to see
    * why they are slow. This is the draw's GPU time in such a repeat. It is 0
    * if the draw was not chosen for that, and NaN if it was chosen but could
    * not be repeated.
    */
   double experiment_ns;

   struct attachment *attachments;
   _Alignas(8) char provider_data[];
};

/* Describes one API call that gives the GPU work, such as a draw. The
 * profiler's code for each API defines this struct in its own way.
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
   /* How many private bytes this source of metrics needs in each measurement
    * (struct sample), for example for its query objects. They start as zeros.
    */
   size_t sample_B;

   /* These start and stop the measurement of one draw, pass or frame
    * ("sample"). Only one measurement is in progress at a time. If a queue has
    * several providers (sources of metrics), "begin" is called from the last
    * provider to the first, and "end" from the first to the last. So the first
    * provider's values include the least of the others' overhead.
    */
   void (*begin)(struct provider *provider, struct sample *sample);
   void (*end)(struct provider *provider, struct sample *sample);

   /* Called before and after each API call that gives the GPU work while the
    * measurement "sample" is in progress.
    */
   void (*before_work)(struct provider *provider, struct sample *sample,
                       const struct work *work);
   void (*after_work)(struct provider *provider, struct sample *sample,
                      const struct work *work);

   /* Called when the measurement in progress, "sample", will get no more GPU
    * work for a while, so that the provider can leave the GPU's idle time out
    * of its values.
    */
   void (*pause)(struct provider *provider, struct sample *sample);

   /* Called when the program is about to use the GPU's counters itself, so that
    * the provider can release them. "open" is the measurement in progress, or
    * NULL if there is none.
    */
   void (*yield)(struct provider *provider, struct sample *open);

   /* Called when the context is going away, before the profiler waits for all
    * remaining results. The provider can do what is needed to make them arrive,
    * and may block.
    */
   void (*before_last_reads)(struct provider *provider);

   bool (*is_ready)(struct provider *provider, struct sample *sample);

   /* Called once before each series of calls to "read", which fetch the results
    * of the measurements that have finished.
    */
   void (*before_reads)(struct provider *provider);

   /* Fetches the results of the finished measurement "sample", and stores the
    * value of each metric that this provider supplies in "values". If the
    * driver gave no values, it stores the reason in sample->row.status.
    */
   void (*read)(struct provider *provider, struct sample *sample,
                double *values);

   /* clear_sample frees what the provider has allocated for one measurement
    * (struct sample), and clear frees everything else that it has allocated.
    * Neither deletes API objects, because those are destroyed with their
    * context. The caller frees the provider's struct afterwards.
    */
   void (*clear_sample)(struct provider *provider, struct sample *sample);
   void (*clear)(struct provider *provider);
};

static inline void *
provider_data(const struct provider *provider, struct sample *sample)
{
   return sample->provider_data + provider->offset_B;
}

/* Stores one metric's value in a measurement's array of values. "metric" is the
 * index that row_queue_claim() returned. It is -1 if the caller is not to
 * supply that metric, and then nothing is stored.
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
