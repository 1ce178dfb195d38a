/* SPDX-License-Identifier: MIT */

/*
 * Tracks the spans of one context. A span is a pair of counter snapshots in one
 * batch, and a measurement is the sum of its spans. This code writes the
 * snapshots into batches, and adds each span to its measurement as soon as it
 * sees that the GPU has written it, which frees the span's memory. The caller
 * does the locking.
 */

#ifndef OA_SPANS_H
#define OA_SPANS_H

#include "util/list.h"

#include "oa_driver.h"
#include "stream/oa_gpu.h"

struct oa_spans;
struct oa_span;

/* What a monitor counts from one Begin to its End. Initialize it with zeros. */
struct oa_measurement {
   /* The caller sets these three members before oa_spans_begin(). layout.report
    * may be true only while the caller has acquired the i915 perf stream for
    * this measurement.
    */
   struct oa_snapshot_layout layout;
   struct oa_outcome outcome;

   /* The OA unit does not count this context's compute batches. */
   bool render_only;

   enum {
      OA_MEASUREMENT_IDLE,
      OA_MEASUREMENT_ACTIVE,
      OA_MEASUREMENT_ENDED, /* ended, but some spans are not added up yet */
   } state;

   /* The members below are private to oa_spans.c. */
   bool has_had_spans;

   /* The running total; allocated only if there are several spans. */
   struct oa_sum *sum;

   struct list_head active_link;
   struct list_head spans; /* oldest first */
   struct oa_span *open_span[OA_SLOT_COUNT];
};

/* The callback that gets a measurement's total. It is called once, when the
 * last span has been added.
 */
typedef void (*oa_finished_fn)(struct oa_measurement *measurement,
                               struct oa_sum *sum);

struct oa_spans *oa_spans_create(struct oa_gpu *gpu, struct oa_reader *reader,
                                 const struct oa_driver_ops *ops,
                                 struct oa_driver *driver,
                                 oa_finished_fn finished);

/* The caller must first wait for all spans that contain report commands. */
void oa_spans_destroy(struct oa_spans *spans);

/* Frees the GPU memory that is kept for future snapshots. */
void oa_spans_trim(struct oa_spans *spans);

/* Beginning and ending measurements. */

void oa_spans_begin(struct oa_spans *spans, struct oa_measurement *measurement);
void oa_spans_end(struct oa_spans *spans, struct oa_measurement *measurement);

/* Cancels a measurement in any state, and makes it idle. The results of its
 * spans are discarded.
 */
void oa_spans_abandon(struct oa_spans *spans,
                      struct oa_measurement *measurement);

/* Following the driver's batches. */

/* Opens a span in the slot's batch for each active measurement that has none
 * open there.
 */
void oa_spans_open(struct oa_spans *spans, enum oa_batch_slot slot);

/* Closes the open spans of a batch that is about to be submitted. Returns the
 * stream owner's record of the batch, or NULL if the batch has no report
 * commands.
 */
struct oa_stream_batch *oa_spans_close_batch(struct oa_spans *spans,
                                             enum oa_batch_slot slot);

/* Makes the slot's batch wait for the other slot's batches, if either has a
 * span. Otherwise the context's render and compute batches could preempt each
 * other in the middle of a span. Call this after oa_spans_close_batch().
 */
void oa_spans_order_batch(struct oa_spans *spans, enum oa_batch_slot slot);

/* Removes the report commands from a closed batch, and gives their measurements
 * "status". Call this if the OA unit will not be on for the batch, since the
 * commands could then hang the GPU.
 */
void oa_spans_drop_reports(struct oa_spans *spans, enum oa_batch_slot slot,
                           enum oa_status status);

void oa_spans_submitted(struct oa_spans *spans, enum oa_batch_slot slot,
                        int64_t issued_ticks);

/* Collecting results. */

/* Adds up the spans that the GPU has written, which it finds by looking at
 * mapped memory. Returns true if one of them must wait for reports from the
 * i915 perf stream.
 */
bool oa_spans_collect(struct oa_spans *spans);

/* Like oa_spans_collect(), but also makes system calls, though it never waits.
 * It checks fences, to find batches that a GPU reset ended before they wrote
 * their snapshots. It also reads the i915 perf stream for long or preempted
 * spans.
 */
void oa_spans_advance(struct oa_spans *spans);

/* What a measurement's result still waits for. If oa_spans_outstanding() is
 * given no measurement, this covers all spans that contain report commands.
 */
struct oa_outstanding {
   bool any;

   /* A mask of the slots whose batches must be submitted. */
   uint32_t unsubmitted_slots;

   struct oa_batch *batch; /* a submitted batch to wait for, or NULL */
};

struct oa_outstanding
oa_spans_outstanding(const struct oa_spans *spans,
                     const struct oa_measurement *measurement);

/* Takes a reference to a batch and returns its fence, so that the caller can
 * wait for the fence after dropping its lock.
 */
struct oa_fence *oa_batch_reference(struct oa_batch *batch);
void oa_batch_release(struct oa_spans *spans, struct oa_batch *batch);

#endif
