/* SPDX-License-Identifier: MIT */

#include "provider_cpu.h"

struct cpu_clock {
   struct provider base;
   int cpu_time;
   int frame_time;
};

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct cpu_clock *clock = (struct cpu_clock *)provider;
   const struct spool_row *row = &sample->row;
   provider_set(values, clock->cpu_time, (double)row->cpu_ns);
   provider_set(values, clock->frame_time,
                (double)(row->frame_ns ? row->frame_ns : row->cpu_ns));
}

void
provider_cpu_add(struct row_queue *queue)
{
   static const struct provider_ops ops = {.read = read_values};
   struct cpu_clock *clock = malloc(sizeof(*clock));
   if (!clock)
      return;

   clock->cpu_time = row_queue_claim(queue, SPOOL_PROVIDER_CPU, "cpu_time");
   clock->frame_time =
      queue->session->options.level == SPOOL_FRAME
         ? row_queue_claim(queue, SPOOL_PROVIDER_CPU, "frame_time")
         : -1;
   row_queue_add_provider(queue, SPOOL_PROVIDER_CPU, &clock->base, &ops);
}
