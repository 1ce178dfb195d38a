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

   /* If id_map_get() runs out of memory, the end of this monitor is never
    * recognized, and active_count stays too high. That is safe: it only stops
    * crocus-perf's --explain option from repeating draws.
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
