/* SPDX-License-Identifier: MIT */

#include "oa_lanes.h"

#include <stdlib.h>

#include "util/os_time.h"

void
oa_lanes_init(struct oa_lanes *lanes, const struct oa_device *device,
              const struct oa_driver_ops *ops, struct oa_driver *driver)
{
   *lanes = (struct oa_lanes){.device = device};
   oa_span_queue_init(&lanes->queue, ops, driver);
   list_inithead(&lanes->active);
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
      lanes->lane[lane].batch_number = 1;
}

void
oa_lanes_finish(struct oa_lanes *lanes)
{
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++) {
      oa_lanes_submitted(lanes, lane);
      oa_pool_trim(&lanes->lane[lane].pool);
   }
   list_for_each_entry_safe(struct oa_span, span, &lanes->queue.submitted, link)
      oa_span_free(span);
}

static bool
is_uncounted(const struct oa_lanes *lanes, enum oa_lane lane,
             const struct oa_monitor *monitor)
{
   return monitor->layout.report && lanes->one_context &&
          lane == OA_LANE_COMPUTE;
}

static void
widen_for_span(struct oa_snapshot_layout *layout, const struct oa_lanes *lanes,
               const struct oa_span *span)
{
   struct oa_snapshot_layout wanted = span->monitor->layout;

   wanted.report = span->with_reports;
   if (span->uncounted) {
      wanted.register_mask |=
         oa_device_register_bit(lanes->device, OA_COMPUTE_INVOCATIONS_REGISTER);
   }
   oa_snapshot_layout_widen(layout, &wanted);
}

static bool
covers(const struct oa_snapshot_layout *have,
       const struct oa_snapshot_layout *want)
{
   return have->report >= want->report &&
          have->gauge_count >= want->gauge_count &&
          (want->register_mask & ~have->register_mask) == 0;
}

/* A snapshot at the batch's present end. NULL if out of memory. */
static const struct oa_pooled_snapshot *
snapshot_here(struct oa_lanes *lanes, enum oa_lane lane,
              const struct oa_snapshot_layout *layout)
{
   struct oa_lane_state *state = &lanes->lane[lane];
   const struct oa_driver_ops *ops = lanes->queue.ops;
   struct oa_driver *driver = lanes->queue.driver;

   if (state->latest.chunk && covers(&state->latest.snapshot.layout, layout) &&
       state->latest_end_B == ops->batch_used_B(driver, lane))
      return &state->latest;

   struct oa_pooled_snapshot carved;
   if (!oa_pool_carve(&state->pool, ops, driver, layout, &carved))
      return NULL;

   lanes->report_id = lanes->report_id % INT32_MAX + 1;
   ops->emit(driver, lane, &carved.snapshot, lanes->report_id,
             &carved.chunk->memory);
   state->latest = carved;
   state->latest_end_B = ops->batch_used_B(driver, lane);
   return &state->latest;
}

static struct oa_batch *
present_batch(struct oa_lanes *lanes, enum oa_lane lane)
{
   struct oa_lane_state *state = &lanes->lane[lane];
   const struct oa_driver_ops *ops = lanes->queue.ops;
   struct oa_driver *driver = lanes->queue.driver;

   if (state->batch)
      return state->batch;

   state->batch = malloc(sizeof(*state->batch));
   if (state->batch) {
      *state->batch = (struct oa_batch){
         .ops = ops,
         .driver = driver,
         .fence = ops->hold_fence(driver, lane),
         .references = 1,
      };
   }
   return state->batch;
}

static void
start_span(struct oa_lanes *lanes, enum oa_lane lane, struct oa_span *span,
           const struct oa_pooled_snapshot *begin)
{
   struct oa_monitor *monitor = span->monitor;

   span->begin = oa_pool_hold(begin);
   span->batch = lanes->lane[lane].batch;
   span->batch->references++;
   span->measurement = monitor->measurement;
   lanes->queue.unsubmitted_reports[lane] += span->with_reports;

   monitor->references++;
   monitor->spans_opened++;
   monitor->spans_left++;
   monitor->open_span[lane] = span;
   monitor->last_batch[lane] = lanes->lane[lane].batch_number;
}

void
oa_lanes_open(struct oa_lanes *lanes, enum oa_lane lane)
{
   if (lanes->queue.ops->is_skipped(lanes->queue.driver, lane))
      return;

   struct oa_snapshot_layout layout = {0};
   struct list_head opening;
   list_inithead(&opening);

   /* Spans open together, so the monitors without one are the newest. */
   list_for_each_entry_rev(struct oa_monitor, monitor, &lanes->active,
                           active_link) {
      if (monitor->open_span[lane])
         break;
      if (oa_status_voids_all(monitor->status))
         continue;

      struct oa_span *span = malloc(sizeof(*span));
      if (!span) {
         oa_monitor_flag(monitor, OA_STATUS_NO_MEMORY);
         continue;
      }
      span->monitor = monitor;
      span->uncounted = is_uncounted(lanes, lane, monitor);
      span->with_reports = monitor->layout.report && !span->uncounted;
      widen_for_span(&layout, lanes, span);
      list_addtail(&span->link, &opening);
   }
   if (list_is_empty(&opening))
      return;

   const struct oa_pooled_snapshot *begin =
      present_batch(lanes, lane) ? snapshot_here(lanes, lane, &layout) : NULL;
   list_for_each_entry_safe(struct oa_span, span, &opening, link) {
      if (begin) {
         start_span(lanes, lane, span, begin);
      } else {
         oa_monitor_flag(span->monitor, OA_STATUS_NO_MEMORY);
         free(span);
      }
   }
}

/* A span without an end of its own stays queued all the same: the GPU has yet
 * to pass its beginning.
 */
static void
end_span(struct oa_lanes *lanes, enum oa_lane lane, struct oa_span *span,
         const struct oa_pooled_snapshot *end)
{
   if (!end)
      oa_monitor_flag(span->monitor, OA_STATUS_NO_MEMORY);
   span->end = oa_pool_hold(end ? end : &span->begin);
   span->monitor->open_span[lane] = NULL;
   list_addtail(&span->link, &lanes->queue.closed[lane]);
}

void
oa_lanes_close(struct oa_lanes *lanes, enum oa_lane lane,
               struct oa_monitor *monitor)
{
   struct oa_span *span = monitor->open_span[lane];
   if (!span)
      return;

   /* Even a span around nothing is measured. */
   struct oa_pooled_snapshot *latest = &lanes->lane[lane].latest;
   if (latest->snapshot.values == span->begin.snapshot.values)
      latest->chunk = NULL;

   struct oa_snapshot_layout layout = {0};
   widen_for_span(&layout, lanes, span);
   end_span(lanes, lane, span, snapshot_here(lanes, lane, &layout));
}

void
oa_lanes_abandon(struct oa_lanes *lanes, enum oa_lane lane,
                 struct oa_monitor *monitor)
{
   struct oa_span *span = monitor->open_span[lane];
   if (span)
      end_span(lanes, lane, span, &span->begin);
}

void
oa_lanes_close_all(struct oa_lanes *lanes, enum oa_lane lane)
{
   struct oa_snapshot_layout layout = {0};
   bool any = false;

   list_for_each_entry(struct oa_monitor, monitor, &lanes->active,
                       active_link) {
      if (monitor->open_span[lane]) {
         widen_for_span(&layout, lanes, monitor->open_span[lane]);
         any = true;
      }
   }
   if (!any)
      return;

   const struct oa_pooled_snapshot *end = snapshot_here(lanes, lane, &layout);
   list_for_each_entry(struct oa_monitor, monitor, &lanes->active,
                       active_link) {
      if (monitor->open_span[lane])
         end_span(lanes, lane, monitor->open_span[lane], end);
   }
}

void
oa_lanes_flag_reports(struct oa_lanes *lanes, enum oa_lane lane,
                      enum oa_status status)
{
   list_for_each_entry(struct oa_span, span, &lanes->queue.closed[lane], link) {
      if (span->with_reports)
         oa_span_flag(span, status);
   }
}

void
oa_lanes_submitted(struct oa_lanes *lanes, enum oa_lane lane)
{
   struct oa_lane_state *state = &lanes->lane[lane];
   struct oa_span_queue *queue = &lanes->queue;

   state->batch_number++;
   state->latest.chunk = NULL;
   if (!state->batch)
      return;

   state->batch->submitted_ns = os_time_get_nano();
   oa_batch_release(state->batch);
   state->batch = NULL;

   list_splicetail(&queue->closed[lane], &queue->submitted);
   list_inithead(&queue->closed[lane]);
   queue->submitted_reports += queue->unsubmitted_reports[lane];
   queue->unsubmitted_reports[lane] = 0;
}
