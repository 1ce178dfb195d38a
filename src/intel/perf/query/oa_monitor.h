/* SPDX-License-Identifier: MIT */

/*
 * A monitor: a choice of counters, and the result of its latest measurement.
 * Once it has begun, its unit's lock guards it.
 */

#ifndef OA_MONITOR_H
#define OA_MONITOR_H

#include "util/list.h"

#include "oa_driver.h"
#include "metrics/oa_select.h"
#include "metrics/oa_status.h"
#include "hw/oa_sum.h"

struct oa_request {
   struct oa_selection selection;
   /* The set to load, if it supplies the selection and the loaded one does not;
    * or OA_NO_SET.
    */
   int preferred_set;
   /* No other set will do, because raw B and C values are wanted. */
   bool exact_set;
   /* Measures for Metrics Discovery's report: under that library's own set if
    * the kernel holds one, and keeping the sum.
    */
   bool mdapi;
};

enum oa_monitor_state {
   OA_MONITOR_ACTIVE,
   OA_MONITOR_ENDED, /* the GPU has spans left to run */
   OA_MONITOR_READY,
};

struct oa_monitor {
   const struct oa_device *device;
   struct oa_request request;
   bool needs_set;

   /* The owner's, and one for each span: spans outlast a deleted monitor. */
   unsigned references;
   /* Spans of an earlier measurement count for nothing. */
   unsigned measurement;

   enum oa_monitor_state state;
   enum oa_status status;
   int set;
   struct oa_snapshot_layout layout; /* has a report while it uses the unit */
   unsigned spans_opened;
   unsigned spans_left;
   struct oa_sum *sum; /* only while more than one span is being added up */

   /* The recorder's. */
   struct list_head active_link;
   struct oa_span *open_span[OA_LANE_COUNT];
   uint64_t last_batch[OA_LANE_COUNT];

   union oa_value values[]; /* one for each counter, when ready */
};

/* Copies the request. NULL if no one set supplies it, or if out of memory. */
struct oa_monitor *oa_monitor_create(const struct oa_device *device,
                                     const struct oa_request *request);
void oa_monitor_release(struct oa_monitor *monitor);

/* Makes the spans so far count for nothing. */
void oa_monitor_forget(struct oa_monitor *monitor);

/* Starts a measurement; "status" tells whether it got the OA unit. */
void oa_monitor_start(struct oa_monitor *monitor, int set,
                      enum oa_status status);
void oa_monitor_stop(struct oa_monitor *monitor);

static inline void
oa_monitor_flag(struct oa_monitor *monitor, enum oa_status status)
{
   monitor->status = oa_status_merge(monitor->status, status);
}

/* Accounts for one span; without an interval it adds nothing. */
void oa_monitor_add_span(struct oa_monitor *monitor,
                         const struct oa_history *history,
                         const struct oa_interval *interval);

#endif
