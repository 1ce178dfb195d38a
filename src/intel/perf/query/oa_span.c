/* SPDX-License-Identifier: MIT */

#include "oa_span.h"

#include <stdlib.h>

#include "util/os_time.h"

void
oa_batch_release(struct oa_batch *batch)
{
   if (--batch->references == 0) {
      batch->ops->release_fence(batch->driver, batch->fence);
      free(batch);
   }
}

bool
oa_batch_has_finished(struct oa_batch *batch)
{
   if (!batch->finished_ns &&
       batch->ops->wait_fence(batch->driver, batch->fence, 0))
      batch->finished_ns = os_time_get_nano();
   return batch->finished_ns != 0;
}

void
oa_span_free(struct oa_span *span)
{
   oa_pool_release(&span->begin);
   oa_pool_release(&span->end);
   oa_batch_release(span->batch);
   oa_monitor_release(span->monitor);
   free(span);
}

static bool
counts(const struct oa_span *span)
{
   return span->measurement == span->monitor->measurement;
}

void
oa_span_flag(const struct oa_span *span, enum oa_status status)
{
   if (counts(span))
      oa_monitor_flag(span->monitor, status);
}

static struct oa_interval
interval_of(const struct oa_span *span)
{
   struct oa_interval interval = {
      .begin = &span->begin.snapshot,
      .end = &span->end.snapshot,
      .wanted = span->monitor->layout,
      .submitted_ns = span->batch->submitted_ns,
   };
   interval.wanted.report =
      span->with_reports && span->monitor->status == OA_STATUS_EXACT;
   return interval;
}

static bool
ran_compute(const struct oa_span *span)
{
   const struct oa_device *device = span->monitor->device;
   const int index =
      oa_device_find_register(device, OA_COMPUTE_INVOCATIONS_REGISTER);

   return oa_snapshot_register_delta(device, &span->begin.snapshot,
                                     &span->end.snapshot, index) != 0;
}

void
oa_span_add_up(const struct oa_span *span, const struct oa_history *history)
{
   if (!counts(span))
      return;

   bool adds = !oa_status_voids_all(span->monitor->status);
   if (adds && span->uncounted) {
      /* The compute batch also takes barriers, which leave nothing out. */
      adds = ran_compute(span);
      if (adds)
         oa_span_flag(span, OA_STATUS_COMPUTE_UNCOUNTED);
   }
   const struct oa_interval interval = interval_of(span);
   oa_monitor_add_span(span->monitor, history, adds ? &interval : NULL);
}

enum oa_bridge
oa_span_bridge(const struct oa_span *span, const struct oa_history *history)
{
   const struct oa_interval interval = interval_of(span);
   return oa_interval_bridge(span->monitor->device, history, &interval);
}

bool
oa_span_needs_history(const struct oa_span *span)
{
   if (!counts(span))
      return false;
   const struct oa_interval interval = interval_of(span);
   return oa_interval_is_long(span->monitor->device, &interval);
}

enum oa_status
oa_span_missing(const struct oa_span *span)
{
   if (!oa_snapshot_landed(&span->end.snapshot) ||
       !oa_snapshot_landed(&span->begin.snapshot))
      return OA_STATUS_GPU_RESET;
   if (span->with_reports && !(oa_snapshot_has_report(&span->begin.snapshot) &&
                               oa_snapshot_has_report(&span->end.snapshot)))
      return OA_STATUS_REPORTS_LOST;
   return OA_STATUS_EXACT;
}
