/* SPDX-License-Identifier: MIT */

#include "oa_select.h"

#include <stddef.h>

static union oa_value
evaluate_constant(const struct oa_device *device, oa_equation_id id)
{
   return oa_equations[id].evaluate(&device->variables, NULL);
}

static bool
holds(const struct oa_device *device, oa_equation_id availability)
{
   return availability == OA_NO_EQUATION ||
          evaluate_constant(device, availability).u64 != 0;
}

bool
oa_counter_available(const struct oa_device *device, unsigned counter)
{
   return holds(device, device->platform->counters[counter].availability);
}

bool
oa_counter_maximum(const struct oa_device *device, unsigned counter,
                   union oa_value *maximum)
{
   const oa_equation_id id = device->platform->counters[counter].maximum;
   if (id == OA_NO_EQUATION)
      return false;
   *maximum = evaluate_constant(device, id);
   return true;
}

const struct oa_equation *
oa_counter_equation(const struct oa_device *device, int set, unsigned counter)
{
   const struct oa_platform *platform = device->platform;
   oa_equation_id id = platform->counters[counter].without_set;
   if (id == OA_NO_EQUATION && set != OA_NO_SET)
      id = platform->supply[set * platform->counter_count + counter];
   return id == OA_NO_EQUATION ? NULL : &oa_equations[id];
}

const struct oa_write_list *
oa_set_mux_writes(const struct oa_device *device, int set)
{
   static const struct oa_write_list no_writes;
   const struct oa_set *entry = &device->platform->sets[set];

   for (unsigned i = 0; i < entry->mux_count; i++) {
      const struct oa_mux_config *mux = &oa_mux_configs[entry->first_mux + i];
      if (holds(device, mux->availability))
         return &mux->writes;
   }
   return entry->mux_count == 0 ? &no_writes : NULL;
}

bool
oa_set_supplies(const struct oa_device *device, int set,
                struct oa_selection selection)
{
   for (unsigned i = 0; i < selection.count; i++) {
      if (!oa_counter_equation(device, set, selection.counters[i]))
         return false;
   }
   return true;
}

int
oa_next_set(const struct oa_device *device, int after,
            struct oa_selection selection)
{
   for (int set = after + 1; set < device->platform->set_count; set++) {
      if (oa_set_supplies(device, set, selection) &&
          oa_set_mux_writes(device, set))
         return set;
   }
   return OA_NO_SET;
}

uint32_t
oa_selection_registers(const struct oa_device *device, int set,
                       struct oa_selection selection)
{
   uint32_t mask = 0;
   for (unsigned i = 0; i < selection.count; i++) {
      const struct oa_equation *equation =
         oa_counter_equation(device, set, selection.counters[i]);
      if (equation)
         mask |= equation->register_mask;
   }
   return mask;
}

void
oa_selection_evaluate(const struct oa_device *device, int set,
                      struct oa_selection selection,
                      const struct oa_totals *totals, union oa_value *values)
{
   for (unsigned i = 0; i < selection.count; i++) {
      const struct oa_equation *equation =
         oa_counter_equation(device, set, selection.counters[i]);
      values[i] = equation ? equation->evaluate(&device->variables, totals)
                           : (union oa_value){0};
   }
}
