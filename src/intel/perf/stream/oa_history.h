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
    * been lost, as known when this report arrived. No report is missing between
    * that time and this report.
    */
   int64_t missing_ticks;
};

/* A period in which the counters stopped, or may have been reset. */
struct oa_discontinuity {
   int64_t from_ticks;
   int64_t to_ticks;

   /* True if the counter hardware may have been configured with a different
    * metric set after this period. If so, even work that ran entirely after the
    * period has wrong counts if it was submitted before the period.
    */
   bool set_may_change;
};

/* The recent reports of the i915 perf stream, kept for correcting long or
 * preempted measurements, and the times at which the counters stopped.
 * Initialize it with zeros.
 */
struct oa_history {
   struct util_dynarray reports; /* struct oa_timed_report, oldest first */

   /* A report's timestamp has only 32 bits, and our guess at the upper bits can
    * be wrong. This is how many entries at the start of "reports" have a time
    * that oa_history_check_dates() has confirmed. That function drops the
    * remaining entries if it finds their times wrong.
    */
   unsigned checked_count;

   /* True if a report has arrived since oa_history_check_dates() last checked
    * the 64-bit times that we derive from the reports' 32-bit timestamps. That
    * includes a report that was not stored in "reports". If that function finds
    * the times wrong, it uses this flag to record that reports were lost.
    */
   bool has_unchecked;

   /* The GPU time of the newest report of the i915 perf stream or, after a
    * pause in the stream, a lower bound for the time of the next report. A
    * report's timestamp has only 32 bits, so we take the next report's time to
    * be the first time from newest_ticks on that has those low 32 bits.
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
 * Checks the 64-bit times that we gave to the newly read reports of the i915
 * perf stream against the GPU's present time, now_ticks. Call this after
 * reading the stream to its end.
 *
 * A report has only 32 bits of time, and we infer the upper bits from the time
 * of the previous report. After a long silence or a corrupt report, the
 * inferred time can be wrong by a multiple of 2^32 ticks. If it is wrong, all
 * reports since the last check are dropped.
 */
void oa_history_check_dates(struct oa_history *history, int64_t now_ticks);

void oa_history_add_discontinuity(struct oa_history *history,
                                  struct oa_discontinuity discontinuity);

/* Limits the memory that "history" uses for reports of the i915 perf stream. It
 * allows two kinds of reports to be dropped: those up to the GPU time "ticks",
 * including any that have yet to arrive, and all but the newest max_count
 * reports.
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
