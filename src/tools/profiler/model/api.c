/* SPDX-License-Identifier: MIT */

#include "api.h"

#include <string.h>

static const struct api *
joined(const struct profile *profile, const struct api *first,
       const struct api *second)
{
   struct api *both = list_add(list_new(profile->pool, g_free), *first);
   both->name = text_printf("%s and %s", first->name, second->name);
   return both;
}

void
profile_use_queues(struct profile *profile, const struct api *api)
{
   struct columns *columns = &profile->queue_columns;
   if (columns->api && strstr(columns->api->name, api->name))
      return;

   for (const struct metric *metric = api->metrics; metric->symbol; metric++) {
      if (metrics_find(columns->metrics, metric->symbol) == NONE)
         list_add(columns->metrics, *metric);
   }
   for (const struct status *status = api->statuses; status->name; status++)
      g_hash_table_insert(profile->explanations, (char *)status->name,
                          (char *)status->explanation);
   columns_settle(columns,
                  columns->api ? joined(profile, columns->api, api) : api);
}
