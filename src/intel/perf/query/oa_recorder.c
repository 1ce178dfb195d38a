/* SPDX-License-Identifier: MIT */

#include "oa_recorder.h"

#include <stdlib.h>

#include "util/os_time.h"
#include "util/u_atomic.h"

#include "oa_lanes.h"

/* Results normally show in memory. What takes system calls is done no more
 * often than this, however often a client polls or submits.
 */
#define POLL_INTERVAL_NS   1000000
#define SUBMIT_INTERVAL_NS 10000000

struct oa_recorder {
   struct oa_unit *unit;
   struct oa_lanes lanes;
   int drm_fd;

   /* Atomic: monitors are created on the application's thread. */
   unsigned monitors;
   unsigned set_monitors; /* those that need a set */

   bool holding;
   uint32_t context_id;
   uint64_t context_key;
   struct oa_snapshot_layout widest; /* of all that were ever begun */
   int64_t polled_ns;
   int64_t tended_ns;
};

struct oa_recorder *
oa_recorder_create(struct oa_unit *unit, int drm_fd,
                   const struct oa_driver_ops *ops, struct oa_driver *driver)
{
   struct oa_recorder *recorder = calloc(1, sizeof(*recorder));
   if (!recorder)
      return NULL;

   recorder->unit = unit;
   recorder->drm_fd = drm_fd;
   oa_lanes_init(&recorder->lanes, &unit->device, ops, driver);

   simple_mtx_lock(&unit->lock);
   list_addtail(&recorder->lanes.queue.link, &unit->queues);
   simple_mtx_unlock(&unit->lock);
   return recorder;
}

static void
watch_lanes(struct oa_recorder *recorder, bool on)
{
   const struct oa_span_queue *queue = &recorder->lanes.queue;
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
      queue->ops->watch(queue->driver, lane, on);
}

/* A snapshot must never be what makes a batch overflow halfway through a draw.
 * This leaves room for the one taken now and the one that opens the next span.
 */
static void
make_room(struct oa_recorder *recorder)
{
   const struct oa_span_queue *queue = &recorder->lanes.queue;
   queue->ops->make_room(
      queue->driver,
      2 * oa_snapshot_commands_B(&recorder->unit->device, &recorder->widest));
}

static void
stop_using_unit(struct oa_recorder *recorder, struct oa_monitor *monitor)
{
   recorder->unit->users -= monitor->layout.report;
   monitor->layout.report = false;
}

static void
deactivate(struct oa_recorder *recorder, struct oa_monitor *monitor)
{
   stop_using_unit(recorder, monitor);
   list_del(&monitor->active_link);
   if (list_is_empty(&recorder->lanes.active))
      watch_lanes(recorder, false);
}

static void
abandon(struct oa_recorder *recorder, struct oa_monitor *monitor)
{
   if (monitor->state == OA_MONITOR_ACTIVE) {
      for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
         oa_lanes_abandon(&recorder->lanes, lane, monitor);
      deactivate(recorder, monitor);
   }
   oa_monitor_forget(monitor);
   monitor->state = OA_MONITOR_READY;
}

void
oa_recorder_destroy(struct oa_recorder *recorder)
{
   struct oa_unit *unit = recorder->unit;

   simple_mtx_lock(&unit->lock);
   list_for_each_entry_safe(struct oa_monitor, monitor, &recorder->lanes.active,
                            active_link)
      abandon(recorder, monitor);
   simple_mtx_unlock(&unit->lock);

   oa_unit_unhold(unit, &recorder->lanes.queue, &recorder->holding);

   simple_mtx_lock(&unit->switch_lock);
   simple_mtx_lock(&unit->lock);
   list_del(&recorder->lanes.queue.link);
   oa_lanes_finish(&recorder->lanes);
   simple_mtx_unlock(&unit->lock);
   simple_mtx_unlock(&unit->switch_lock);
   free(recorder);
}

struct oa_monitor *
oa_recorder_create_monitor(struct oa_recorder *recorder,
                           const struct oa_request *request)
{
   struct oa_monitor *monitor =
      oa_monitor_create(&recorder->unit->device, request);

   if (monitor) {
      p_atomic_inc(&recorder->monitors);
      if (monitor->needs_set)
         p_atomic_inc(&recorder->set_monitors);
   }
   return monitor;
}

void
oa_recorder_destroy_monitor(struct oa_recorder *recorder,
                            struct oa_monitor *monitor)
{
   struct oa_unit *unit = recorder->unit;
   const bool needed_set = monitor->needs_set;

   simple_mtx_lock(&unit->lock);
   abandon(recorder, monitor);
   oa_monitor_release(monitor);
   if (p_atomic_dec_zero(&recorder->monitors)) {
      for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
         oa_pool_trim(&recorder->lanes.lane[lane].pool);
   }
   simple_mtx_unlock(&unit->lock);

   if (needed_set && p_atomic_dec_zero(&recorder->set_monitors))
      oa_unit_unhold(unit, &recorder->lanes.queue, &recorder->holding);
}

/* After a GPU reset the driver replaces its kernel context. A per-context
 * stream stays with the old one, and counts nothing from then on.
 */
static void
follow_context(struct oa_recorder *recorder)
{
   static uint64_t last_key;
   struct oa_lanes *lanes = &recorder->lanes;
   const uint32_t id = lanes->queue.ops->context_id(lanes->queue.driver);

   if (recorder->context_key && id == recorder->context_id)
      return;
   recorder->context_id = id;
   recorder->context_key = p_atomic_inc_return(&last_key);
   if (!lanes->one_context)
      return;

   oa_lanes_flag_reports(lanes, OA_LANE_RENDER, OA_STATUS_GPU_RESET);
   list_for_each_entry(struct oa_monitor, monitor, &lanes->active,
                       active_link) {
      if (monitor->layout.report)
         oa_monitor_flag(monitor, OA_STATUS_GPU_RESET);
      stop_using_unit(recorder, monitor);
   }
}

static enum oa_status
claim_unit(struct oa_recorder *recorder, const struct oa_monitor *monitor,
           int *set)
{
   const struct oa_claim claim = {
      .request = &monitor->request,
      .queue = &recorder->lanes.queue,
      .holding = &recorder->holding,
      .drm_fd = recorder->drm_fd,
      .context_id = recorder->context_id,
      .context_key = recorder->context_key,
   };
   return oa_unit_claim(recorder->unit, &claim, set);
}

void
oa_recorder_begin(struct oa_recorder *recorder, struct oa_monitor *monitor)
{
   struct oa_unit *unit = recorder->unit;

   simple_mtx_lock(&unit->lock);
   abandon(recorder, monitor);
   follow_context(recorder);
   simple_mtx_unlock(&unit->lock);

   int set = OA_NO_SET;
   const enum oa_status status = monitor->needs_set
                                    ? claim_unit(recorder, monitor, &set)
                                    : OA_STATUS_EXACT;

   simple_mtx_lock(&unit->lock);
   oa_monitor_start(monitor, set, status);
   if (monitor->layout.report)
      recorder->lanes.one_context = unit->context_key != 0;
   oa_snapshot_layout_widen(&recorder->widest, &monitor->layout);
   list_addtail(&monitor->active_link, &recorder->lanes.active);
   simple_mtx_unlock(&unit->lock);

   make_room(recorder);
   watch_lanes(recorder, true);
}

void
oa_recorder_end(struct oa_recorder *recorder, struct oa_monitor *monitor)
{
   struct oa_unit *unit = recorder->unit;

   /* Only this thread ever makes a monitor active, or ends that. */
   if (!list_is_linked(&monitor->active_link))
      return;
   make_room(recorder);

   simple_mtx_lock(&unit->lock);
   /* A monitor around nothing shows what measuring itself costs. */
   if (monitor->spans_opened == 0) {
      follow_context(recorder);
      oa_lanes_open(&recorder->lanes, OA_LANE_RENDER);
   }
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
      oa_lanes_close(&recorder->lanes, lane, monitor);
   deactivate(recorder, monitor);
   oa_monitor_stop(monitor);
   simple_mtx_unlock(&unit->lock);
}

static bool
is_due(int64_t *done_ns, int64_t interval_ns)
{
   const int64_t now_ns = os_time_get_nano();
   if (now_ns - *done_ns < interval_ns)
      return false;
   *done_ns = now_ns;
   return true;
}

static void
submit_spans(struct oa_recorder *recorder, const struct oa_monitor *monitor)
{
   struct oa_lanes *lanes = &recorder->lanes;

   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++) {
      if (monitor->last_batch[lane] == lanes->lane[lane].batch_number) {
         simple_mtx_unlock(&recorder->unit->lock);
         lanes->queue.ops->submit(lanes->queue.driver, lane);
         simple_mtx_lock(&recorder->unit->lock);
      }
   }
}

bool
oa_recorder_result(struct oa_recorder *recorder, struct oa_monitor *monitor,
                   enum oa_patience patience)
{
   struct oa_unit *unit = recorder->unit;
   struct oa_span_queue *queue = &recorder->lanes.queue;

   simple_mtx_lock(&unit->lock);
   if (monitor->state == OA_MONITOR_ENDED && patience != OA_PEEK)
      submit_spans(recorder, monitor);
   if (monitor->state == OA_MONITOR_ENDED)
      oa_spans_collect(queue);
   if (monitor->state == OA_MONITOR_ENDED &&
       (queue->newly_awaiting ||
        is_due(&recorder->polled_ns, POLL_INTERVAL_NS)))
      oa_unit_advance(unit, queue);
   while (monitor->state == OA_MONITOR_ENDED && patience == OA_WAIT)
      oa_unit_wait(unit, queue);

   const bool ready = monitor->state == OA_MONITOR_READY;
   simple_mtx_unlock(&unit->lock);
   return ready;
}

void
oa_recorder_before_command(struct oa_recorder *recorder, enum oa_lane lane)
{
   simple_mtx_lock(&recorder->unit->lock);
   follow_context(recorder);
   oa_lanes_open(&recorder->lanes, lane);
   simple_mtx_unlock(&recorder->unit->lock);
}

void
oa_recorder_before_submit(struct oa_recorder *recorder, enum oa_lane lane)
{
   struct oa_unit *unit = recorder->unit;
   struct oa_span_queue *queue = &recorder->lanes.queue;

   simple_mtx_lock(&unit->lock);
   oa_lanes_close_all(&recorder->lanes, lane);
   follow_context(recorder);

   /* Collecting as batches go by keeps a long measurement's memory flat. */
   oa_spans_collect(queue);
   if ((recorder->holding || !list_is_empty(&queue->submitted)) &&
       is_due(&recorder->tended_ns, SUBMIT_INTERVAL_NS)) {
      oa_unit_advance(unit, queue);
      oa_unit_tend_stream(unit);
   }
   simple_mtx_unlock(&unit->lock);
}

void
oa_recorder_after_submit(struct oa_recorder *recorder, enum oa_lane lane)
{
   const struct oa_span_queue *queue = &recorder->lanes.queue;

   simple_mtx_lock(&recorder->unit->lock);
   oa_lanes_submitted(&recorder->lanes, lane);
   queue->ops->watch(queue->driver, lane,
                     !list_is_empty(&recorder->lanes.active));
   simple_mtx_unlock(&recorder->unit->lock);
}
