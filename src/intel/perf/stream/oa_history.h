/* SPDX-License-Identifier: MIT */

/*
 * The history keeps the recent reports of the i915 perf stream, and the moments
 * at which the counter hardware (the OA unit) stopped counting.
 *
 * The counters in a report wrap quickly, so the two reports at the ends of a
 * long measurement are not enough. The periodic reports in between divide it
 * into steps so short that no counter can wrap all the way round. In the same
 * way, context-switch reports divide a preempted measurement into our work and
 * other contexts' work.
 *
 * One history lasts across all the streams that a process opens and closes. All
 * times are GPU timestamp ticks, extended to 64 bits so that they do not wrap.
 */

#ifndef OA_HISTORY_H
#define OA_HISTORY_H

#include "util/u_dynarray.h"

#include "hw/oa_device.h"

struct oa_timed_report {
   int64_t ticks;
   struct oa_report report;

   /* The latest GPU time at which a report of the i915 perf stream may have
    * been lost, as known when this report arrived. A measurement that began
    * after that time and ended before this report lacks none.
    */
   int64_t missing_ticks;
};

/* A period in which the counters stopped, or may have been reset. */
struct oa_discontinuity {
   int64_t from_ticks;
   int64_t to_ticks;

   /* The counter hardware may have had another metric set after this period,
    * which also spoils work that was submitted before the period but ran after
    * it.
    */
   bool set_may_change;
};

/* The recent reports of the i915 perf stream, kept for correcting long or
 * preempted measurements, and the times at which the counters stopped.
 * Initialize it with zeros.
 */
struct oa_history {
   struct util_dynarray reports; /* struct oa_timed_report, oldest first */

   /* A report has only 32 bits of time, and we can extend them wrongly. This is
    * how many entries of "reports", from the first, have times that
    * oa_history_check_dates() has confirmed. It may still drop the later ones.
    */
   unsigned checked_count;

   /* A report has arrived whose time oa_history_check_dates() has not confirmed
    * yet, whether or not it was stored in "reports". If that function finds the
    * time wrong, the report counts as lost.
    */
   bool has_unchecked;

   /* The GPU time of the newest report, or a later time before which no new
    * report can lie. The next report's 32-bit timestamp is extended from it.
    */
   int64_t newest_ticks;
   /* No measurement needs reports up to this GPU time, so they are not kept. */
   int64_t unwanted_ticks;

   /* The GPU time of the newest report that was dropped as too old. A
    * measurement that began earlier may lack reports.
    */
   int64_t dropped_ticks;

   /* The latest GPU time at which a report may have been lost, as when the
    * kernel's buffer overflowed.
    */
   int64_t missing_ticks;

   /* The periods in which the counters stopped, as an array of struct
    * oa_discontinuity, oldest first.
    */
   struct util_dynarray discontinuities;

   /* The end of the newest period that was dropped from "discontinuities".
    * Before this time, we can no longer tell whether the counters ran without a
    * break.
    */
   int64_t forgotten_ticks;
};

void oa_history_finish(struct oa_history *history);

/* Tells the history that the next report of the i915 perf stream will come at
 * about now_ticks, so that its 32-bit timestamp is extended correctly. Call
 * this when a stream has been opened or restarted.
 */
void oa_history_resume(struct oa_history *history, int64_t now_ticks);

/* Stores a report from the i915 perf stream, unless it comes less than
 * spacing_ticks after the last report that was kept. Returns false in that case
 * only. If memory runs out, the report is recorded as lost.
 */
bool oa_history_add_report(struct oa_history *history,
                           const struct oa_report *report,
                           int64_t spacing_ticks);

/* Records that a report of the i915 perf stream may have been lost between the
 * newest report so far and "ticks".
 */
void oa_history_note_loss(struct oa_history *history, int64_t ticks);

/*
 * Checks the times given to new reports against the present time. Call this
 * after reading the stream to its end.
 *
 * A report has only 32 bits of time, which are extended from the time of the
 * previous report. After a long silence or a corrupt report, the result is
 * wrong by a multiple of 2^32 ticks. If so, all reports since the last check
 * are dropped.
 */
void oa_history_check_dates(struct oa_history *history, int64_t now_ticks);

void oa_history_add_discontinuity(struct oa_history *history,
                                  struct oa_discontinuity discontinuity);

/* Limits the memory for stored reports of the i915 perf stream. Those up to the
 * GPU time "ticks" may now be dropped, even if they have yet to arrive, and so
 * may all but the newest max_count.
 */
void oa_history_forget_reports(struct oa_history *history, int64_t ticks,
                               unsigned max_count);
void oa_history_forget_discontinuities(struct oa_history *history,
                                       int64_t ticks);

/* Returns the first stored report of the i915 perf stream that is later than
 * the GPU time "ticks", or NULL.
 */
const struct oa_timed_report *oa_history_next(const struct oa_history *history,
                                              int64_t ticks);

/* Returns the array of reports from from_ticks to to_ticks, inclusive, and
 * stores its length in *count.
 */
const struct oa_timed_report *oa_history_range(const struct oa_history *history,
                                               int64_t from_ticks,
                                               int64_t to_ticks,
                                               unsigned *count);

/* Returns whether a report of the i915 perf stream between the two GPU times
 * may be missing, because it was lost or was dropped as too old.
 */
bool oa_history_may_lack_reports(const struct oa_history *history,
                                 int64_t from_ticks, int64_t to_ticks);

/* Returns whether the counters ran without interruption from from_ticks to
 * to_ticks, and still had the metric set that was loaded at the time set_ticks,
 * which must not be later than from_ticks.
 */
bool oa_history_is_continuous(const struct oa_history *history,
                              int64_t set_ticks, int64_t from_ticks,
                              int64_t to_ticks);

enum oa_coverage {
   OA_COVERAGE_COMPLETE,
   /* The missing reports of the i915 perf stream may still arrive. */
   OA_COVERAGE_PENDING,
   OA_COVERAGE_LOST,
};

/* Adds the counts between the reports "from" and "to" to *totals, as the sum of
 * the differences between the consecutive reports that "history" has for that
 * time. Each such step must be so short that no counter in "inputs" (a mask of
 * enum oa_input) can wrap. If one is too long, nothing is added, and the result
 * says whether the missing reports may still arrive.
 */
enum oa_coverage oa_history_add_steps(const struct oa_history *history,
                                      const struct oa_device *device,
                                      unsigned inputs,
                                      const struct oa_timed_report *from,
                                      const struct oa_timed_report *to,
                                      struct oa_totals *totals);

#endif
