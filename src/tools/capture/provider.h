/* SPDX-License-Identifier: MIT */

/*
 * A source of metrics, in one context. A provider's own struct starts with a
 * struct provider. Its constructor claims what it can supply of the metrics
 * that those before it have left, and calls row_queue_add_provider().
 */

#pragma once

#include "text.h"
#include "writer.h"

/* A row from its start until it is written. It is then used again, and so is
 * what the providers keep in it.
 */
struct sample {
   struct sample *next;      /* in the queue, or among the free ones */
   struct sample *next_made; /* among all of the queue's */
   uint64_t serial;          /* counts the samples that were begun */
   struct spool_row row;
   const char *call;
   struct text *label;
   struct text *group;
   struct text *framebuffer_label;

   bool has_values;
   bool is_begun;        /* the providers have something to read */
   uint64_t in_calls_ns; /* the thread's time in its calls, less compiling */
   uint64_t stalled_ns;  /* the compiling that the GPU may have waited for */

   /* For the layer's experiments. */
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

/* Only `read` is required. But for one, none waits for the device. */
struct provider_ops {
   size_t sample_B; /* its room in each sample, zeroed when that is made */

   /* One sample is open at a time. The chain begins it from its last provider
    * to its first and ends it the other way, so the first sees the least of the
    * others' work.
    */
   void (*begin)(struct provider *provider, struct sample *sample);
   void (*end)(struct provider *provider, struct sample *sample);

   /* Around each call in the open sample. */
   void (*before_work)(struct provider *provider, struct sample *sample,
                       const struct work *work);
   void (*after_work)(struct provider *provider, struct sample *sample,
                      const struct work *work);

   /* The open sample gets no work for a while, and the device may go idle. */
   void (*pause)(struct provider *provider, struct sample *sample);

   /* The program is about to use the device's counters itself. `open` is the
    * open sample, or NULL.
    */
   void (*yield)(struct provider *provider, struct sample *open);

   /* All the rows that are left are about to be awaited. It may wait too. */
   void (*before_last_reads)(struct provider *provider);

   bool (*is_ready)(struct provider *provider, struct sample *sample);

   /* Once, when some samples were found ready and before they are read. */
   void (*before_reads)(struct provider *provider);

   /* Sets the values of its metrics, or else the row's status. */
   void (*read)(struct provider *provider, struct sample *sample,
                double *values);

   /* These free memory only: the API's objects go with their context. The
    * provider itself is freed afterwards.
    */
   void (*clear_sample)(struct provider *provider, struct sample *sample);
   void (*clear)(struct provider *provider);
};

static inline void *
provider_data(const struct provider *provider, struct sample *sample)
{
   return sample->provider_data + provider->offset_B;
}

/* For a metric's index as row_queue_claim() returns it. */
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
