/* SPDX-License-Identifier: MIT */

/*
 * Tracks the spans of one context. A span is the work between two snapshots
 * (copies of the counters) in one batch, and a measurement is the sum of its
 * spans. This code writes the snapshots into batches, and adds each span to its
 * measurement as soon as it sees that the GPU has written it, which frees the
 * span's memory. The caller does the locking.
 */

#ifndef OA_SPANS_H
#define OA_SPANS_H

#include "util/list.h"

#include "oa_driver.h"
#include "stream/oa_gpu.h"

struct oa_spans;
struct oa_span;

/* What a performance monitor counts from one Begin to its End. It is the sum of
 * spans, each of which is the measured part of one batch. Initialize it with
 * zeros.
 */
struct oa_measurement {
   /* "layout" says which values the GPU must store, and "outcome" holds the
    * measurement's status and says which counters are lost. The caller sets
    * these two members and render_only before it calls oa_spans_begin().
    * layout.report asks for MI_REPORT_PERF_COUNT commands, which need the
    * counter hardware to be on. So it may be true only while the caller has
    * acquired the i915 perf stream for this measurement.
    */
   struct oa_snapshot_layout layout;
   struct oa_outcome outcome;

   /* The counter hardware does not count this context's compute batches, so a
    * dispatch gives the measurement OA_STATUS_COMPUTE_UNCOUNTED.
    */
   bool render_only;

   enum {
      OA_MEASUREMENT_IDLE,
      OA_MEASUREMENT_ACTIVE,
      /* The monitor has ended, but the counts of some of its batches are not
       * added up yet.
       */
      OA_MEASUREMENT_ENDED,
   } state;

   /* The members below are private to oa_spans.c. */
   bool has_had_spans;

   /* The running total. It is allocated only if the counts arrive in several
    * pieces, as from several batches.
    */
   struct oa_sum *sum;

   struct list_head active_link;
   /* The measured parts of batches whose counts are not added up yet, oldest
    * first.
    */
   struct list_head spans;
   struct oa_span *open_span[OA_SLOT_COUNT];
};

/* The callback that gets a measurement's total. It is called once, when the
 * counts of all the measurement's batches have been added up.
 */
typedef void (*oa_finished_fn)(struct oa_measurement *measurement,
                               struct oa_sum *sum);

struct oa_spans *oa_spans_create(struct oa_gpu *gpu, struct oa_reader *reader,
                                 const struct oa_driver_ops *ops,
                                 struct oa_driver *driver,
                                 oa_finished_fn finished);

/* Before destroying *spans, wait until the GPU has executed all of the
 * context's MI_REPORT_PERF_COUNT commands, which need the i915 perf stream to
 * stay open.
 */
void oa_spans_destroy(struct oa_spans *spans);

/* Frees the GPU memory that is kept for future measurements. */
void oa_spans_trim(struct oa_spans *spans);

void oa_spans_begin(struct oa_spans *spans, struct oa_measurement *measurement);
void oa_spans_end(struct oa_spans *spans, struct oa_measurement *measurement);

/* Cancels a measurement in any state, and makes it idle. Whatever it has
 * counted is discarded.
 */
void oa_spans_abandon(struct oa_spans *spans,
                      struct oa_measurement *measurement);

/* Makes the GPU store the counters at the present end of the render or compute
 * batch ("slot" says which). That starts the counting for each active
 * measurement that is not counting in that batch yet.
 */
void oa_spans_open(struct oa_spans *spans, enum oa_batch_slot slot);

/* Makes the GPU store the counters at the end of a batch that is about to be
 * submitted, so that active measurements stop counting there. Returns the
 * record to pass to oa_reader_before_submit(), which keeps the i915 perf stream
 * open for the batch, or NULL if the batch has no MI_REPORT_PERF_COUNT
 * commands.
 */
struct oa_stream_batch *oa_spans_close_batch(struct oa_spans *spans,
                                             enum oa_batch_slot slot);

/* Makes the render or compute batch in "slot" wait for the context's batches of
 * the other kind, if either kind is being measured. Otherwise they could
 * preempt each other in the middle of a measurement. Call this after
 * oa_spans_close_batch().
 */
void oa_spans_order_batch(struct oa_spans *spans, enum oa_batch_slot slot);

/* Removes the MI_REPORT_PERF_COUNT commands from the render or compute batch
 * ("slot" says which), and makes the measurements that needed them fail with
 * "status". Call this after oa_spans_close_batch() if the counter hardware will
 * be off for the batch, since the commands could then hang the GPU.
 */
void oa_spans_drop_reports(struct oa_spans *spans, enum oa_batch_slot slot,
                           enum oa_status status);

void oa_spans_submitted(struct oa_spans *spans, enum oa_batch_slot slot,
                        int64_t issued_ticks);

/* A span is the measured part of one batch. This function adds the counts of
 * each span that the GPU has finished to that span's measurement. It finds
 * those spans by looking at mapped memory. Returns true if it found a span that
 * cannot be added until more reports arrive from the i915 perf stream; such a
 * span is left for oa_spans_advance().
 */
bool oa_spans_collect(struct oa_spans *spans);

/* Adds finished work to its measurements like oa_spans_collect(), but also
 * makes system calls, though it never waits. It checks fences, to find batches
 * that a GPU reset ended before they stored their counters. It also reads the
 * i915 perf stream, which long or preempted work needs.
 */
void oa_spans_advance(struct oa_spans *spans);

/* The GPU work that must still be submitted or finish before a measurement has
 * its result. oa_spans_outstanding() returns this struct. If that function's
 * "measurement" is NULL, the struct describes all of the context's unfinished
 * work that has MI_REPORT_PERF_COUNT commands.
 */
struct oa_outstanding {
   bool any;

   /* The batches that have yet to be submitted, with a bit for each enum
    * oa_batch_slot.
    */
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
