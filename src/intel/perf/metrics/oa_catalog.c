/* SPDX-License-Identifier: MIT */

#include "oa_catalog.h"

#include <stdlib.h>

/* Returns whether this GPU has the counter, and can compute it from only the
 * raw hardware totals in "inputs" (a mask of enum oa_input). Which totals a
 * counter needs depends on the metric set (the configuration of the counter
 * hardware). We check it under the metric set "set" or, if that set does not
 * supply the counter, under the first set that does.
 */
static bool
is_offered(const struct oa_metrics *metrics, unsigned inputs, int set,
           uint16_t counter)
{
   const struct oa_selection alone = {&counter, 1};

   if (!oa_set_supplies(metrics, set, alone))
      set = oa_next_set(metrics, OA_NO_SET, alone);
   return oa_counter_available(metrics, counter) &&
          oa_set_supplies(metrics, set, alone) &&
          (oa_selection_inputs(metrics, set, alone) & ~inputs) == 0;
}

struct oa_catalog *
oa_catalog_create(const struct oa_metrics *metrics, unsigned inputs)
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
      if (is_offered(metrics, inputs, OA_NO_SET, counter))
         *next++ = counter;
   }
   catalog->all.count = next - catalog->all.counters;

   for (int i = 0; i < platform->group_count; i++) {
      const struct oa_group *group = &platform->groups[i];
      const int set = group->kind == OA_GROUP_SET ? i : OA_NO_SET;
      if (set != OA_NO_SET &&
          !(inputs & OA_INPUT_SET && oa_set_mux_writes(metrics, set)))
         continue;

      const uint16_t *members = &oa_group_members[group->first_member];
      catalog->groups[i].counters = next;
      for (unsigned member = 0; member < group->member_count; member++) {
         if (is_offered(metrics, inputs, set, members[member]))
            *next++ = members[member];
      }
      catalog->groups[i].count = next - catalog->groups[i].counters;
   }
   return catalog;
}
