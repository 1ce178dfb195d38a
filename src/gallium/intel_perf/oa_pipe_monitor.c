/* SPDX-License-Identifier: MIT */

#include "oa_pipe_monitor.h"

#include <stdlib.h>

#include "util/log.h"
#include "util/u_debug.h"

#include "oa_pipe_counter_list.h"

struct oa_pipe_monitor {
   struct oa_monitor *core;
   bool for_hud;
   uint16_t counters[];
};

/* Each metric set appears in GL as a counter group. This makes the request
 * prefer the set from whose group the program selected its counters. For most
 * counters that is only a preference, since any set that supplies them gives
 * the same values. The hardware's raw B and C counters mean something different
 * in each set, so if raw counters are selected, that set is required.
 */
static void
prefer_selected_set(const struct oa_metrics *metrics,
                    const unsigned *query_types, struct oa_request *request)
{
   const struct oa_platform *platform = metrics->platform;
   unsigned previous_group = OA_PIPE_HUD_GROUP;
   bool raw = false;

   request->preferred_set = OA_NO_SET;
   for (unsigned i = 0; i < request->selection.count; i++) {
      const unsigned group = oa_pipe_counter_id_unpack(query_types[i]).group;
      if (group == previous_group || group == OA_PIPE_HUD_GROUP)
         continue;
      previous_group = group;

      raw |= platform->groups[group].kind == OA_GROUP_RAW;
      if (request->preferred_set == OA_NO_SET && group < platform->set_count &&
          oa_set_supplies(metrics, group, request->selection))
         request->preferred_set = group;
   }
   request->exact_set = raw && request->preferred_set != OA_NO_SET;
}

#define CONFLICT                                                               \
   "The GPU runs one metric set at a time, and none has both \"%s\" and "      \
   "\"%s\"%s. Measure them in separate passes."

/* Tells the user which two of the requested counters cannot be measured
 * together. For Gallium's HUD the message goes to Mesa's log. For a GL program
 * it goes only to KHR_debug: it would flood the log, because programs such as
 * apitrace try many combinations of counters to find out which can be measured
 * together.
 */
static void
explain_conflict(struct pipe_context *ctx, const struct oa_metrics *metrics,
                 const struct oa_request *request, bool for_hud)
{
   const struct oa_selection selection = request->selection;
   const struct oa_counter *counters = metrics->platform->counters;

   if (!oa_request_needs_set(metrics, request) ||
       oa_choose_set(metrics, request, NULL, NULL) != OA_NO_SET)
      return;

   const struct oa_conflict conflict = oa_find_conflict(metrics, selection);
   const struct oa_counter *first =
      &counters[selection.counters[conflict.first]];
   const struct oa_counter *second =
      &counters[selection.counters[conflict.second]];
   const char *rest =
      conflict.is_pair ? "" : " together with the other selected counters";

   if (for_hud)
      mesa_log(MESA_LOG_WARN, "crocus-perf", CONFLICT, oa_string(first->symbol),
               oa_string(second->symbol), rest);
   else
      util_debug_message(oa_pipe_debug_callback(ctx), INFO,
                         "crocus-perf: " CONFLICT, oa_string(first->name),
                         oa_string(second->name), rest);
}

struct oa_pipe_monitor *
oa_pipe_monitor_create(struct pipe_context *ctx, unsigned count,
                       const unsigned *query_types)
{
   struct oa_pipe_context *perf = oa_pipe_context(ctx);
   struct oa_pipe_monitor *monitor =
      perf ? calloc(1, sizeof(*monitor) + count * sizeof(uint16_t)) : NULL;
   if (!monitor)
      return NULL;

   for (unsigned i = 0; i < count; i++) {
      const struct oa_pipe_counter_id id =
         oa_pipe_counter_id_unpack(query_types[i]);
      monitor->counters[i] = id.counter;
      monitor->for_hud = id.group == OA_PIPE_HUD_GROUP;
   }

   struct oa_request request = {.selection = {monitor->counters, count}};
   prefer_selected_set(&perf->gpu->device.metrics, query_types, &request);
   monitor->core = oa_monitor_create(perf->core, &request);
   if (!monitor->core) {
      explain_conflict(ctx, &perf->gpu->device.metrics, &request,
                       monitor->for_hud);
      free(monitor);
      return NULL;
   }
   return monitor;
}

void
oa_pipe_monitor_destroy(struct oa_pipe_monitor *monitor)
{
   oa_monitor_destroy(monitor->core);
   free(monitor);
}

void
oa_pipe_monitor_begin(struct oa_pipe_monitor *monitor)
{
   oa_monitor_begin(monitor->core);
}

void
oa_pipe_monitor_end(struct oa_pipe_monitor *monitor)
{
   oa_monitor_end(monitor->core);
}

bool
oa_pipe_monitor_result(struct pipe_context *ctx,
                       struct oa_pipe_monitor *monitor, bool wait,
                       union pipe_numeric_type_union *values)
{
   if (!oa_monitor_is_ready(monitor->core, wait ? OA_WAIT : OA_SUBMIT))
      return false;

   const struct oa_result result = oa_monitor_result(monitor->core);
   const struct oa_metrics *metrics =
      &oa_pipe_context(ctx)->gpu->device.metrics;

   oa_pipe_explain(ctx, result.status);
   for (unsigned i = 0; i < result.selection.count; i++) {
      values[i] = oa_pipe_counter_value(metrics, monitor->counters[i],
                                        monitor->for_hud, result.values[i]);
   }
   return true;
}
