/* SPDX-License-Identifier: MIT */

#include "values.h"

#include "capture/provider_cpu.h"

/* Supplies some of the values of a queue's measurements. Each int member is the
 * index of the metric of that name in the list of metrics that the user asked
 * for. It is -1 if the user did not ask for that metric, or if another struct
 * provider supplies it.
 */
struct sums {
   struct provider base;
   int gpu_time;
   int vertices;
   int primitives;
   int fragments;
};

static void
begin(struct provider *provider, struct sample *sample)
{
   *(struct work *)provider_data(provider, sample) = (struct work){0};
}

static void
add(struct provider *provider, struct sample *sample, const struct work *work)
{
   struct work *sum = provider_data(provider, sample);
   sum->gpu_ns += work->gpu_ns;
   sum->vertices += work->vertices;
   sum->primitives += work->primitives;
   sum->fragments += work->fragments;
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct sums *sums = (struct sums *)provider;
   const struct work *sum = provider_data(provider, sample);
   provider_set(values, sums->gpu_time, sum->gpu_ns);
   provider_set(values, sums->vertices, sum->vertices);
   provider_set(values, sums->primitives, sum->primitives);
   provider_set(values, sums->fragments, sum->fragments);
}

static void
add_provider(struct row_queue *rows, enum spool_provider id)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct work),
      .begin = begin,
      .after_work = add,
      .read = read_values,
   };
   struct sums *sums = malloc(sizeof(*sums));
   if (!sums)
      return;

   const bool is_timer = id == SPOOL_PROVIDER_TIMER;
   sums->gpu_time = is_timer ? row_queue_claim(rows, id, "gpu_time") : -1;
   sums->vertices = is_timer ? -1 : row_queue_claim(rows, id, "vertices");
   sums->primitives = is_timer ? -1 : row_queue_claim(rows, id, "primitives");
   sums->fragments = id == SPOOL_PROVIDER_STATISTICS
                        ? row_queue_claim(rows, id, "fragments")
                        : -1;
   row_queue_add_provider(rows, id, &sums->base, &ops);
}

void
providers_add(struct queue *queue)
{
   const struct device *device = queue->device;
   add_provider(&queue->rows, SPOOL_PROVIDER_TIMER);
   add_provider(&queue->rows,
                device->counts_fragments || device->counts_geometry
                   ? SPOOL_PROVIDER_STATISTICS
                   : SPOOL_PROVIDER_CALLS);
   provider_cpu_add(&queue->rows);
}
