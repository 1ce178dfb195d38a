/* SPDX-License-Identifier: MIT */

#include "oa_spans.h"

#include "util/os_time.h"

#include "stream/oa_stream.h"
#include "hw/oa_ticks.h"

void
oa_span_queue_init(struct oa_span_queue *queue, const struct oa_driver_ops *ops,
                   struct oa_driver *driver)
{
   *queue = (struct oa_span_queue){.ops = ops, .driver = driver};
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++)
      list_inithead(&queue->closed[lane]);
   list_inithead(&queue->submitted);
   list_inithead(&queue->awaiting);
}

static void
retire(struct oa_span_queue *queue, struct oa_span *span,
       const struct oa_history *history)
{
   oa_span_add_up(span, history);
   queue->submitted_reports -= span->with_reports;
   list_del(&span->link);
   oa_span_free(span);
}

void
oa_spans_collect(struct oa_span_queue *queue)
{
   list_for_each_entry_safe(struct oa_span, span, &queue->submitted, link) {
      const enum oa_status missing = oa_span_missing(span);
      if (missing != OA_STATUS_EXACT && !span->batch->finished_ns)
         return;
      oa_span_flag(span, missing);

      if (oa_span_needs_history(span)) {
         list_delinit(&span->link);
         list_addtail(&span->link, &queue->awaiting);
         queue->newly_awaiting = true;
      } else {
         retire(queue, span, NULL);
      }
   }
}

struct oa_batch *
oa_spans_oldest_batch(const struct oa_span_queue *queue)
{
   if (list_is_empty(&queue->submitted))
      return NULL;
   return list_first_entry(&queue->submitted, struct oa_span, link)->batch;
}

void
oa_spans_collect_finished(struct oa_span_queue *queue)
{
   do {
      oa_spans_collect(queue);
   } while (oa_spans_oldest_batch(queue) &&
            oa_batch_has_finished(oa_spans_oldest_batch(queue)));
}

static uint64_t
earlier(uint64_t ticks, const struct oa_span *span)
{
   if (!oa_snapshot_landed(&span->begin.snapshot))
      return ticks;

   const uint64_t begin_ticks = oa_snapshot_ticks(&span->begin.snapshot, false);
   return oa_ticks_between(ticks, begin_ticks) < 0 ? begin_ticks : ticks;
}

uint64_t
oa_spans_horizon(const struct oa_span_queue *queue, uint64_t ticks)
{
   list_for_each_entry(struct oa_span, span, &queue->awaiting, link)
      ticks = earlier(ticks, span);

   /* Spans are queued as they end, so an outer one begins ahead of its place.
    * Only the two lanes' oldest batches can have begun at all.
    */
   const struct oa_batch *batch = NULL;
   unsigned batches = 0;
   list_for_each_entry(struct oa_span, span, &queue->submitted, link) {
      if (span->batch != batch && ++batches > OA_LANE_COUNT)
         break;
      batch = span->batch;
      ticks = earlier(ticks, span);
   }

   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++) {
      list_for_each_entry(struct oa_span, span, &queue->closed[lane], link)
         ticks = earlier(ticks, span);
   }
   return ticks;
}

static void
flag_if_running(const struct oa_span *span, uint64_t from_ticks,
                uint64_t to_ticks)
{
   const struct oa_snapshot *begin = &span->begin.snapshot;
   const struct oa_snapshot *end = &span->end.snapshot;

   const bool begun =
      oa_snapshot_landed(begin) &&
      oa_ticks_between(oa_snapshot_ticks(begin, false), to_ticks) >= 0;
   const bool over =
      oa_snapshot_landed(end) &&
      oa_ticks_between(oa_snapshot_ticks(end, false), from_ticks) > 0;
   if (span->with_reports && begun && !over)
      oa_span_flag(span, OA_STATUS_REPORTS_LOST);
}

void
oa_spans_flag_restart(struct oa_span_queue *queue, uint64_t from_ticks,
                      uint64_t to_ticks)
{
   list_for_each_entry(struct oa_span, span, &queue->awaiting, link)
      flag_if_running(span, from_ticks, to_ticks);
   list_for_each_entry(struct oa_span, span, &queue->submitted, link)
      flag_if_running(span, from_ticks, to_ticks);
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++) {
      list_for_each_entry(struct oa_span, span, &queue->closed[lane], link)
         flag_if_running(span, from_ticks, to_ticks);
   }
}

static bool
is_overdue(const struct oa_span *span)
{
   return oa_batch_has_finished(span->batch) &&
          os_time_get_nano() - span->batch->finished_ns > OA_STREAM_DEADLINE_NS;
}

void
oa_spans_bridge(struct oa_span_queue *queue, const struct oa_history *history,
                bool more_to_come)
{
   queue->newly_awaiting = false;

   list_for_each_entry_safe(struct oa_span, span, &queue->awaiting, link) {
      if (oa_span_needs_history(span)) {
         const enum oa_bridge bridge = oa_span_bridge(span, history);
         if (bridge == OA_BRIDGE_INCOMPLETE && more_to_come &&
             !is_overdue(span))
            continue;
         if (bridge != OA_BRIDGE_COMPLETE)
            oa_span_flag(span, OA_STATUS_REPORTS_LOST);
      }
      retire(queue, span, history);
   }
}
