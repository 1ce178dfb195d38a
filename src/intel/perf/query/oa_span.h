/* SPDX-License-Identifier: MIT */

/* One span: two snapshots in one batch, taken for one monitor. */

#ifndef OA_SPAN_H
#define OA_SPAN_H

#include "oa_monitor.h"
#include "oa_pool.h"

/* A batch that holds spans. */
struct oa_batch {
   const struct oa_driver_ops *ops;
   struct oa_driver *driver;
   struct oa_fence *fence;
   int64_t submitted_ns;
   int64_t finished_ns; /* when its fence was seen to have signalled, or 0 */
   unsigned references;
};

struct oa_span {
   struct list_head link;
   struct oa_monitor *monitor;
   struct oa_batch *batch;
   struct oa_pooled_snapshot begin;
   struct oa_pooled_snapshot end;
   unsigned measurement;
   bool with_reports;
   /* In the compute lane, which a per-context stream does not count. */
   bool uncounted;
};

void oa_batch_release(struct oa_batch *batch);

/* Asks the kernel, without waiting, unless the answer is known. */
bool oa_batch_has_finished(struct oa_batch *batch);

/* Flags the span's measurement, unless its monitor has moved on. */
void oa_span_flag(const struct oa_span *span, enum oa_status status);

/* What it would mean if the span's batch finished with no more written. */
enum oa_status oa_span_missing(const struct oa_span *span);

/* The rest is for a span that the GPU is done with. */

bool oa_span_needs_history(const struct oa_span *span);
enum oa_bridge oa_span_bridge(const struct oa_span *span,
                              const struct oa_history *history);

/* Adds it to its monitor. */
void oa_span_add_up(const struct oa_span *span,
                    const struct oa_history *history);

void oa_span_free(struct oa_span *span);

#endif
