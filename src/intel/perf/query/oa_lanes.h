/* SPDX-License-Identifier: MIT */

/*
 * The batches that a context is building, and the spans in them. A span has a
 * snapshot at each end, both in one batch: these GPUs never preempt a batch, so
 * it holds this context's work alone. The unit's lock guards all of this.
 */

#ifndef OA_LANES_H
#define OA_LANES_H

#include "oa_spans.h"

struct oa_lane_state {
   struct oa_pool pool;
   struct oa_batch *batch; /* the present one, once it holds a span */
   uint64_t batch_number;  /* of the present one, from 1 */

   /* Its latest snapshot serves again until another command follows. */
   struct oa_pooled_snapshot latest;
   uint32_t latest_end_B;
};

struct oa_lanes {
   const struct oa_device *device;
   struct oa_span_queue queue;
   struct list_head active; /* monitors, oldest first */
   struct oa_lane_state lane[OA_LANE_COUNT];
   uint32_t report_id;
   bool one_context; /* the stream counts the render lane alone */
};

void oa_lanes_init(struct oa_lanes *lanes, const struct oa_device *device,
                   const struct oa_driver_ops *ops, struct oa_driver *driver);

/* Drops every span. The GPU must be past those with reports. */
void oa_lanes_finish(struct oa_lanes *lanes);

/* Opens a span for each active monitor that has none in the lane. */
void oa_lanes_open(struct oa_lanes *lanes, enum oa_lane lane);

/* Closes the monitor's span in the lane, if it has one. */
void oa_lanes_close(struct oa_lanes *lanes, enum oa_lane lane,
                    struct oa_monitor *monitor);

/* The same without a snapshot, for a monitor that will never be read. */
void oa_lanes_abandon(struct oa_lanes *lanes, enum oa_lane lane,
                      struct oa_monitor *monitor);

void oa_lanes_close_all(struct oa_lanes *lanes, enum oa_lane lane);

/* Flags the monitors that have reports in the lane's present batch. */
void oa_lanes_flag_reports(struct oa_lanes *lanes, enum oa_lane lane,
                           enum oa_status status);

/* Hands the batch's spans, all closed, to the queue. */
void oa_lanes_submitted(struct oa_lanes *lanes, enum oa_lane lane);

#endif
