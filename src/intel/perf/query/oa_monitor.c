/* SPDX-License-Identifier: MIT */

#include "oa_monitor.h"

#include <stdlib.h>
#include <string.h>

#include "hw/oa_mdapi.h"
#include "hw/oa_ticks.h"

struct oa_monitor *
oa_monitor_create(const struct oa_device *device,
                  const struct oa_request *request)
{
   const struct oa_selection selection = request->selection;
   const bool needs_set =
      request->mdapi || !oa_set_supplies(device, OA_NO_SET, selection);

   int set = request->preferred_set;
   if (needs_set &&
       (set == OA_NO_SET || !oa_set_supplies(device, set, selection)))
      set = oa_next_set(device, OA_NO_SET, selection);
   if (needs_set && (set == OA_NO_SET || !device->format))
      return NULL;

   const size_t counters_B = selection.count * sizeof(selection.counters[0]);
   struct oa_monitor *monitor =
      calloc(1, sizeof(*monitor) +
                   selection.count * sizeof(monitor->values[0]) + counters_B);
   if (!monitor)
      return NULL;

   uint16_t *counters = (uint16_t *)&monitor->values[selection.count];
   for (unsigned i = 0; i < selection.count; i++)
      counters[i] = selection.counters[i];

   monitor->device = device;
   monitor->request = *request;
   monitor->request.selection.counters = counters;
   monitor->request.preferred_set = set;
   monitor->needs_set = needs_set;
   monitor->references = 1;
   monitor->state = OA_MONITOR_READY;
   return monitor;
}

void
oa_monitor_release(struct oa_monitor *monitor)
{
   if (--monitor->references == 0) {
      free(monitor->sum);
      free(monitor);
   }
}

void
oa_monitor_forget(struct oa_monitor *monitor)
{
   monitor->measurement++;
   monitor->spans_opened = monitor->spans_left = 0;
   free(monitor->sum);
   monitor->sum = NULL;
}

void
oa_monitor_start(struct oa_monitor *monitor, int set, enum oa_status status)
{
   const struct oa_device *device = monitor->device;

   oa_monitor_forget(monitor);
   monitor->state = OA_MONITOR_ACTIVE;
   monitor->status = status;
   monitor->set = set;

   if (monitor->request.mdapi) {
      monitor->layout = oa_mdapi_layout(device);
   } else {
      monitor->layout = (struct oa_snapshot_layout){
         .register_mask =
            oa_selection_registers(device, set, monitor->request.selection),
      };
   }
   monitor->layout.report = monitor->needs_set && status == OA_STATUS_EXACT;
}

static void
evaluate(struct oa_monitor *monitor, struct oa_totals *totals)
{
   if (totals->ticks > (uint64_t)OA_MAX_MEASUREMENT_S * OA_TICK_HZ)
      oa_monitor_flag(monitor, OA_STATUS_TOO_LONG);
   if (oa_status_voids_all(monitor->status))
      memset(totals, 0, sizeof(*totals));
   totals->status = monitor->status;

   const int set =
      monitor->status == OA_STATUS_EXACT ? monitor->set : OA_NO_SET;
   oa_selection_evaluate(monitor->device, set, monitor->request.selection,
                         totals, monitor->values);
   monitor->state = OA_MONITOR_READY;
}

static struct oa_sum *
lasting_sum(struct oa_monitor *monitor)
{
   if (!monitor->sum)
      monitor->sum = calloc(1, sizeof(*monitor->sum));
   if (!monitor->sum)
      oa_monitor_flag(monitor, OA_STATUS_NO_MEMORY);
   return monitor->sum;
}

static void
add_and_finish(struct oa_monitor *monitor, const struct oa_history *history,
               const struct oa_interval *interval)
{
   const bool last = monitor->state == OA_MONITOR_ENDED && !monitor->spans_left;
   const bool keep = !last || monitor->request.mdapi;

   /* Most measurements are one span, and need no memory for their sum. */
   struct oa_sum passing;
   struct oa_sum *sum = keep ? lasting_sum(monitor) : monitor->sum;
   if (!sum)
      sum = memset(&passing, 0, sizeof(passing));

   if (interval)
      oa_sum_add(sum, monitor->device, history, interval);
   if (last)
      evaluate(monitor, &sum->totals);
   if (!keep) {
      free(monitor->sum);
      monitor->sum = NULL;
   }
}

void
oa_monitor_stop(struct oa_monitor *monitor)
{
   monitor->state = OA_MONITOR_ENDED;
   if (monitor->spans_left == 0)
      add_and_finish(monitor, NULL, NULL);
}

void
oa_monitor_add_span(struct oa_monitor *monitor,
                    const struct oa_history *history,
                    const struct oa_interval *interval)
{
   monitor->spans_left--;
   add_and_finish(monitor, history, interval);
}
