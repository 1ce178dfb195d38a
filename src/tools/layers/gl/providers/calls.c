/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that computes vertex and primitive
 * counts from the arguments of draw calls. It is the fallback for contexts
 * without pipeline statistics, such as GLES.
 */

#include <math.h>

#include "draw_counts.h"
#include "providers.h"

struct calls {
   struct provider base;
   struct context *context;
   int vertices;
   int primitives;
   bool counts_call; /* whether the call in progress can be counted */
};

static bool
has_vertices(const struct work *work)
{
   return work->kind != WORK_DISPATCH && work->kind != WORK_PIXELS;
}

static void
begin(struct provider *provider, struct sample *sample)
{
   *(struct draw_counts *)provider_data(provider, sample) =
      (struct draw_counts){0};
}

static void
before_work(struct provider *provider, struct sample *sample,
            const struct work *work)
{
   struct calls *calls = (struct calls *)provider;
   calls->counts_call = draw_counts_are_known(calls->context, work);
   if (calls->counts_call)
      draw_counts_prepare(calls->context);
   else if (has_vertices(work))
      *(struct draw_counts *)provider_data(provider, sample) =
         (struct draw_counts){NAN, NAN};
}

static void
after_work(struct provider *provider, struct sample *sample,
           const struct work *work)
{
   const struct calls *calls = (struct calls *)provider;
   if (calls->counts_call)
      draw_counts_add(calls->context, work, sample,
                      provider_data(provider, sample));
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct calls *calls = (struct calls *)provider;
   const struct draw_counts *counts = provider_data(provider, sample);
   if (isnan(counts->primitives))
      sample_flag(sample, SPOOL_UNCOUNTABLE);
   provider_set(values, calls->vertices, counts->vertices);
   provider_set(values, calls->primitives, counts->primitives);
}

void
provider_calls_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct draw_counts),
      .begin = begin,
      .before_work = before_work,
      .after_work = after_work,
      .read = read_values,
   };
   struct calls *calls = malloc(sizeof(*calls));
   if (!calls)
      return;

   struct row_queue *rows = &context->rows;
   calls->context = context;
   calls->vertices = row_queue_claim(rows, SPOOL_PROVIDER_CALLS, "vertices");
   calls->primitives =
      row_queue_claim(rows, SPOOL_PROVIDER_CALLS, "primitives");
   context->counts_each_call =
      row_queue_add_provider(rows, SPOOL_PROVIDER_CALLS, &calls->base, &ops);
}
