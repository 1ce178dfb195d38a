/* SPDX-License-Identifier: MIT */

#include "statuses.h"

#include <crocus-perf.h>

const char *
status_name(const struct profile *profile, const struct api *api, uint32_t code)
{
   if (code == SPOOL_EXACT)
      return STATUS_EXACT;
   const struct status *own = api->statuses;
   while (own->name && own->code != code)
      own++;
   const char *name = own->name ? own->name : crocus_perf_status_name(code);
   const char *explanation =
      own->name ? own->explanation : crocus_perf_status_explanation(code);
   g_hash_table_insert(profile->explanations, (char *)name,
                       (char *)explanation);
   return name;
}
