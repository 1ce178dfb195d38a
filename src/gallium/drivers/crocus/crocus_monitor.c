/* SPDX-License-Identifier: MIT */

/* Gallium's batch queries: GL_AMD_performance_monitor and the HUD. */

#include "crocus_monitor.h"

#include "crocus_counter_list.h"
#include "crocus_perf_context.h"

struct crocus_monitor_object {
   struct oa_monitor *monitor;
   bool for_hud;
   uint16_t counters[];
};

/* Any set that supplies the counters gives the same values. Raw B and C values
 * are the exception: they mean the set whose group they were selected with.
 */
static void
choose_set(const struct oa_device *device, const unsigned *query_types,
           struct oa_request *request)
{
   const struct oa_platform *platform = device->platform;
   unsigned previous_group = CROCUS_HUD_GROUP;
   bool raw = false;

   request->preferred_set = OA_NO_SET;
   for (unsigned i = 0; i < request->selection.count; i++) {
      const unsigned group = crocus_counter_id_unpack(query_types[i]).group;
      if (group == previous_group || group == CROCUS_HUD_GROUP)
         continue;
      previous_group = group;

      raw |= platform->groups[group].kind == OA_GROUP_RAW;
      if (request->preferred_set == OA_NO_SET && group < platform->set_count &&
          oa_set_supplies(device, group, request->selection))
         request->preferred_set = group;
   }
   request->exact_set = raw && request->preferred_set != OA_NO_SET;
}

struct crocus_monitor_object *
crocus_create_monitor_object(struct crocus_context *ice, unsigned num_queries,
                             unsigned *query_types)
{
   struct crocus_perf_context *perf = crocus_perf_context(ice);
   struct crocus_monitor_object *object =
      perf ? calloc(1, sizeof(*object) + num_queries * sizeof(uint16_t)) : NULL;
   if (!object)
      return NULL;

   for (unsigned i = 0; i < num_queries; i++) {
      const struct crocus_counter_id id =
         crocus_counter_id_unpack(query_types[i]);
      object->counters[i] = id.counter;
      object->for_hud = id.group == CROCUS_HUD_GROUP;
   }

   struct oa_request request = {.selection = {object->counters, num_queries}};
   choose_set(&perf->unit->device, query_types, &request);
   object->monitor = oa_recorder_create_monitor(perf->recorder, &request);
   if (!object->monitor) {
      free(object);
      return NULL;
   }
   return object;
}

static struct oa_recorder *
recorder_of(struct pipe_context *ctx)
{
   return ((struct crocus_context *)ctx)->perf->recorder;
}

void
crocus_destroy_monitor_object(struct pipe_context *ctx,
                              struct crocus_monitor_object *object)
{
   oa_recorder_destroy_monitor(recorder_of(ctx), object->monitor);
   free(object);
}

bool
crocus_begin_monitor(struct pipe_context *ctx,
                     struct crocus_monitor_object *object)
{
   oa_recorder_begin(recorder_of(ctx), object->monitor);
   return true;
}

bool
crocus_end_monitor(struct pipe_context *ctx,
                   struct crocus_monitor_object *object)
{
   oa_recorder_end(recorder_of(ctx), object->monitor);
   return true;
}

bool
crocus_get_monitor_result(struct pipe_context *ctx,
                          struct crocus_monitor_object *object, bool wait,
                          union pipe_numeric_type_union *result)
{
   struct oa_monitor *monitor = object->monitor;

   if (!oa_recorder_result(recorder_of(ctx), monitor,
                           wait ? OA_WAIT : OA_SUBMIT))
      return false;
   crocus_perf_explain((struct crocus_context *)ctx, monitor->status);

   const struct oa_counter *counters = monitor->device->platform->counters;
   for (unsigned i = 0; i < monitor->request.selection.count; i++) {
      result[i] = crocus_counter_value(&counters[object->counters[i]],
                                       object->for_hud, monitor->values[i]);
   }
   return true;
}
