/* SPDX-License-Identifier: MIT */

/* Moving spans towards their results: when to read the stream, how to wait. */

#include "oa_unit.h"

#include "util/os_time.h"

/* A fence tells only of a batch's end. Waking this often finds a snapshot that
 * landed early in a long batch.
 */
#define FENCE_WAIT_NS 5000000

#define OVERFLOW_FILL_PERCENT 99

static bool
reports_in_flight(const struct oa_unit *unit)
{
   list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link) {
      if (queue->submitted_reports > (unsigned)list_length(&queue->awaiting))
         return true;
   }
   return false;
}

/* False if there is no point in waiting for more reports. */
static bool
read_stream(struct oa_unit *unit, uint64_t now_ticks)
{
   uint64_t horizon_ticks = now_ticks;
   list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link) {
      oa_spans_collect(queue);
      horizon_ticks = oa_spans_horizon(queue, horizon_ticks);
   }

   /* After an overflow a read yields nothing, and restarts the OA unit under
    * whatever the GPU is measuring.
    */
   if (oa_stream_fill_percent(&unit->stream, now_ticks) >=
          OVERFLOW_FILL_PERCENT &&
       reports_in_flight(unit))
      return false;

   oa_history_forget_until(&unit->stream.history, horizon_ticks);
   if (oa_stream_read(&unit->stream, now_ticks)) {
      uint64_t after_ticks = now_ticks;
      oa_kernel_read_ticks(&unit->kernel, &after_ticks);
      list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link)
         oa_spans_flag_restart(queue, now_ticks, after_ticks);
   }
   return true;
}

static void
bridge_all(struct oa_unit *unit, bool more_to_come)
{
   list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link)
      oa_spans_bridge(queue, &unit->stream.history, more_to_come);
}

void
oa_unit_advance(struct oa_unit *unit, struct oa_span_queue *queue)
{
   oa_spans_collect_finished(queue);
   if (list_is_empty(&queue->awaiting))
      return;

   uint64_t now_ticks;
   bridge_all(unit, oa_kernel_read_ticks(&unit->kernel, &now_ticks) &&
                       read_stream(unit, now_ticks));
}

void
oa_unit_tend_stream(struct oa_unit *unit)
{
   uint64_t now_ticks;

   if (unit->stream.fd >= 0 &&
       oa_kernel_read_ticks(&unit->kernel, &now_ticks) &&
       oa_stream_fill_percent(&unit->stream, now_ticks) >=
          OA_STREAM_TIDY_PERCENT)
      bridge_all(unit, read_stream(unit, now_ticks));
}

void
oa_unit_wait(struct oa_unit *unit, struct oa_span_queue *queue)
{
   struct oa_batch *batch = oa_spans_oldest_batch(queue);

   if (!batch) {
      simple_mtx_unlock(&unit->lock);
      os_time_sleep(OA_STREAM_WAIT_US);
      simple_mtx_lock(&unit->lock);
   } else {
      batch->references++;
      simple_mtx_unlock(&unit->lock);
      queue->ops->wait_fence(queue->driver, batch->fence,
                             os_time_get_nano() + FENCE_WAIT_NS);
      simple_mtx_lock(&unit->lock);
      oa_batch_release(batch);
   }
   oa_unit_advance(unit, queue);
}
