/* SPDX-License-Identifier: MIT */

#include "counter_list.h"

void
counter_list_add_group(struct row_queue *queue, const char *name,
                       const struct spool_counter_group *group)
{
   writer_append(&queue->writer,
                 RECORD(SPOOL_COUNTER_GROUP, group, .texts = {name}));
}

void
counter_list_add(struct row_queue *queue, const char *name,
                 const char *description, const struct spool_counter *counter)
{
   writer_append(&queue->writer,
                 RECORD(SPOOL_COUNTER, counter, .texts = {name, description}));
}

static bool
is_for(const struct row_queue *queue, uint32_t metric, enum spool_provider id)
{
   return queue->provider_of[metric] == SPOOL_PROVIDER_NONE &&
          queue->session->metrics[metric].listed_by == id;
}

bool
counter_list_is_wanted(const struct row_queue *queue, enum spool_provider id)
{
   for (uint32_t i = 0; i < queue->session->metric_count; i++) {
      if (is_for(queue, i, id))
         return true;
   }
   return false;
}

int
counter_list_claim(struct row_queue *queue, enum spool_provider id,
                   const char *counter_name)
{
   for (uint32_t i = 0; i < queue->session->metric_count; i++) {
      if (is_for(queue, i, id) &&
          strcmp(queue->session->metrics[i].counter_name, counter_name) == 0) {
         queue->provider_of[i] = id;
         return (int)i;
      }
   }
   return -1;
}
