/* SPDX-License-Identifier: MIT */

/*
 * One context's spans on their way through the GPU. Each is added to its
 * monitor as soon as it is seen to have landed, which gives its memory back.
 * The unit's lock guards all of this.
 */

#ifndef OA_SPANS_H
#define OA_SPANS_H

#include "oa_span.h"

struct oa_span_queue {
   struct list_head link; /* in the unit */
   const struct oa_driver_ops *ops;
   struct oa_driver *driver;

   /* Ended, in a lane's present batch. To another thread these may be running
    * already: the kernel has a batch before the lane hands its spans over.
    */
   struct list_head closed[OA_LANE_COUNT];
   struct list_head submitted;
   struct list_head awaiting; /* landed, but long, and short of reports */
   bool newly_awaiting;

   /* Spans with reports: while there are any, the OA unit must stay as it is.
    */
   unsigned unsubmitted_reports[OA_LANE_COUNT];
   unsigned submitted_reports; /* those awaiting too */
};

void oa_span_queue_init(struct oa_span_queue *queue,
                        const struct oa_driver_ops *ops,
                        struct oa_driver *driver);

/* That of the first submitted span, or NULL. */
struct oa_batch *oa_spans_oldest_batch(const struct oa_span_queue *queue);

/* Adds up what has landed. Looks at memory only. */
void oa_spans_collect(struct oa_span_queue *queue);

/* The same, and asks the kernel about what has not: a batch that a GPU reset
 * cut short finishes without its snapshots.
 */
void oa_spans_collect_finished(struct oa_span_queue *queue);

/* The earliest time from which a span that has begun could need reports, or
 * "ticks" if that is earlier.
 */
uint64_t oa_spans_horizon(const struct oa_span_queue *queue, uint64_t ticks);

/* Flags the spans that were running at some time between these two. */
void oa_spans_flag_restart(struct oa_span_queue *queue, uint64_t from_ticks,
                           uint64_t to_ticks);

/* Adds up the long spans that the history can bridge, and flags those that it
 * never will. With more_to_come, the others wait until their deadline.
 */
void oa_spans_bridge(struct oa_span_queue *queue,
                     const struct oa_history *history, bool more_to_come);

#endif
