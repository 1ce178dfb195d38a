/* SPDX-License-Identifier: MIT */

/* A source of metrics. Each in the chain claims what it can supply of the
 * metrics that those before it have left.
 */

#pragma once

#include <string.h>

#include "context.h"

/* Only claim and read are required. */
struct provider {
   void (*claim)(struct context *context);
   void (*begin)(struct context *context, struct sample *sample);
   void (*end)(struct context *context, struct sample *sample);
   /* Never waits. */
   bool (*is_ready)(struct context *context, struct sample *sample);
   /* Sets the values of its metrics, or else the row's status. */
   void (*read)(struct context *context, struct sample *sample, double *values);
};

extern const struct provider provider_counters;
extern const struct provider provider_timer;
extern const struct provider provider_statistics;
extern const struct provider provider_calls;
extern const struct provider provider_cpu;

/* The index of a metric that belongs to a provider, or -1. */
static inline int
provider_metric(const struct context *context, enum spool_provider provider,
                const char *symbol)
{
   for (uint32_t i = 0; i < context->session->metric_count; i++) {
      if (context->provider_of[i] == provider &&
          strcmp(context->session->metrics[i].symbol, symbol) == 0)
         return i;
   }
   return -1;
}

/* Takes a metric if it is wanted and free. Returns its index, or -1. */
static inline int
provider_claim(struct context *context, enum spool_provider provider,
               const char *symbol)
{
   const int metric = provider_metric(context, SPOOL_PROVIDER_NONE, symbol);
   if (metric >= 0)
      context->provider_of[metric] = provider;
   return metric;
}

static inline void
provider_set(const struct context *context, enum spool_provider provider,
             const char *symbol, double value, double *values)
{
   const int metric = provider_metric(context, provider, symbol);
   if (metric >= 0)
      values[metric] = value;
}

/* The first cause stands. */
static inline void
sample_flag(struct sample *sample, uint32_t status)
{
   if (sample->row.status == SPOOL_EXACT)
      sample->row.status = status;
}

/* The query providers step aside for the program's own queries. */
void queries_yield_target(struct context *context, GLenum target);
void queries_yield_name(struct context *context, GLuint name);
bool queries_own_name(const struct context *context, GLuint name);
void queries_free(struct context *context);

struct work;
void calls_count(struct context *context, struct sample *sample,
                 const struct work *work);
