/* SPDX-License-Identifier: MIT */

/*
 * One context's spans, from the batch that is being built to the sum of their
 * measurement. Each is added up as soon as it is seen to have landed, which
 * gives its memory back. The caller does the locking.
 */

#ifndef OA_SPANS_H
#define OA_SPANS_H

#include "util/list.h"

#include "oa_driver.h"
#include "stream/oa_gpu.h"

struct oa_spans;
struct oa_span;

/* It starts out as zeros. */
struct oa_measurement {
   /* The caller sets these before it begins. Its layout has a report only while
    * the caller has the stream acquired for it.
    */
   struct oa_snapshot_layout layout;
   struct oa_outcome outcome;
   bool render_only; /* the stream does not count the compute slot */

   enum {
      OA_MEASUREMENT_IDLE,
      OA_MEASUREMENT_ACTIVE,
      OA_MEASUREMENT_ENDED, /* the GPU has spans left to run */
   } state;

   /* Private. */
   bool has_had_spans;
   struct oa_sum *sum; /* only while more than one span is being added up */
   struct list_head active_link;
   struct list_head spans; /* oldest first */
   struct oa_span *open_span[OA_SLOT_COUNT];
};

/* Called once for each measurement, when its last span has been added up. */
typedef void (*oa_finished_fn)(struct oa_measurement *measurement,
                               struct oa_sum *sum);

struct oa_spans *oa_spans_create(struct oa_gpu *gpu, struct oa_reader *reader,
                                 const struct oa_driver_ops *ops,
                                 struct oa_driver *driver,
                                 oa_finished_fn finished);

/* No span with reports may be left. */
void oa_spans_destroy(struct oa_spans *spans);

/* Gives back the memory that is kept for later snapshots. */
void oa_spans_trim(struct oa_spans *spans);

/* Measurements. */

void oa_spans_begin(struct oa_spans *spans, struct oa_measurement *measurement);
void oa_spans_end(struct oa_spans *spans, struct oa_measurement *measurement);

/* Makes a measurement idle, whatever its state, and its spans count for
 * nothing.
 */
void oa_spans_abandon(struct oa_spans *spans,
                      struct oa_measurement *measurement);

/* Batches. */

/* Opens a span for each active measurement that has none in the slot. */
void oa_spans_open(struct oa_spans *spans, enum oa_batch_slot slot);

/* Closes the slot's spans. Returns the stream owner's record of the batch, or
 * NULL if it holds no reports.
 */
struct oa_stream_batch *oa_spans_close_batch(struct oa_spans *spans,
                                             enum oa_batch_slot slot);

/* Keeps the closed batch and those of the other slot from preempting each
 * other, if either holds a span.
 */
void oa_spans_order_batch(struct oa_spans *spans, enum oa_batch_slot slot);

/* For a closed batch whose report commands might hang the GPU, because the OA
 * unit is not there for them: takes them out, and flags their measurements.
 */
void oa_spans_drop_reports(struct oa_spans *spans, enum oa_batch_slot slot,
                           enum oa_status status);

void oa_spans_submitted(struct oa_spans *spans, enum oa_batch_slot slot,
                        int64_t issued_ticks);

/* Results. */

/* Adds up what has landed, and looks at memory only. True if that found a span
 * that needs the stream's reports.
 */
bool oa_spans_collect(struct oa_spans *spans);

/* Does all that can be done without waiting, at the price of system calls: a
 * batch that a GPU reset cut short finishes without its snapshots, and a long
 * or preempted span needs the stream read.
 */
void oa_spans_advance(struct oa_spans *spans);

/* What a measurement is waiting for; with NULL, what the spans with reports
 * are.
 */
struct oa_outstanding {
   bool any;
   uint32_t unsubmitted_slots; /* a mask */
   struct oa_batch *batch;     /* submitted, and not seen to have finished */
};

struct oa_outstanding
oa_spans_outstanding(const struct oa_spans *spans,
                     const struct oa_measurement *measurement);

/* Keeps a batch's fence valid while the caller waits for it, unlocked. */
struct oa_fence *oa_batch_reference(struct oa_batch *batch);
void oa_batch_release(struct oa_spans *spans, struct oa_batch *batch);

#endif
