/* SPDX-License-Identifier: MIT */

#include "oa_catalog.h"

#include <stdlib.h>

static bool
is_offered(const struct oa_metrics *metrics, bool with_oa_unit,
           uint16_t counter)
{
   const struct oa_selection alone = {&counter, 1};

   return oa_counter_available(metrics, counter) &&
          (oa_set_supplies(metrics, OA_NO_SET, alone) ||
           (with_oa_unit &&
            oa_next_set(metrics, OA_NO_SET, alone) != OA_NO_SET));
}

struct oa_catalog *
oa_catalog_create(const struct oa_metrics *metrics, bool with_oa_unit)
{
   const struct oa_platform *platform = metrics->platform;

   size_t index_count = platform->counter_count;
   for (unsigned i = 0; i < platform->group_count; i++)
      index_count += platform->groups[i].member_count;

   struct oa_catalog *catalog = calloc(
      1, sizeof(*catalog) + platform->group_count * sizeof(catalog->groups[0]) +
            index_count * sizeof(uint16_t));
   if (!catalog)
      return NULL;
   uint16_t *next = (uint16_t *)&catalog->groups[platform->group_count];

   catalog->all.counters = next;
   for (unsigned counter = 0; counter < platform->counter_count; counter++) {
      if (is_offered(metrics, with_oa_unit, counter))
         *next++ = counter;
   }
   catalog->all.count = next - catalog->all.counters;

   for (int i = 0; i < platform->group_count; i++) {
      const struct oa_group *group = &platform->groups[i];
      if (group->kind == OA_GROUP_SET &&
          !(with_oa_unit && oa_set_mux_writes(metrics, i)))
         continue;

      const uint16_t *members = &oa_group_members[group->first_member];
      catalog->groups[i].counters = next;
      for (unsigned member = 0; member < group->member_count; member++) {
         if (is_offered(metrics, with_oa_unit, members[member]))
            *next++ = members[member];
      }
      catalog->groups[i].count = next - catalog->groups[i].counters;
   }
   return catalog;
}
