/* SPDX-License-Identifier: MIT */

#include "program_monitors.h"

static _Atomic size_t active_count;

void
program_monitors_begin(struct context *context, uint64_t id)
{
   /* The GPU can count only one set of counters at a time, so the layer stops
    * its own measurement in favour of the program's.
    */
   if (context_is_idle(context))
      row_queue_yield(&context->rows);

   /* If the insertion runs out of memory, the monitor counts as active forever,
    * which at worst stops the layer from repeating draws for --explain.
    */
   if (!id_map_find(&context->active_monitors, id)) {
      id_map_get(&context->active_monitors, id, 0);
      active_count++;
   }
}

void
program_monitors_end(struct context *context, uint64_t id)
{
   if (!context->in_primitive && id_map_find(&context->active_monitors, id)) {
      id_map_remove(&context->active_monitors, id);
      active_count--;
   }
}

void
program_monitors_clear(struct context *context)
{
   active_count -= id_map_count(&context->active_monitors);
   id_map_clear(&context->active_monitors);
}

bool
program_monitors_are_active(void)
{
   return active_count;
}
