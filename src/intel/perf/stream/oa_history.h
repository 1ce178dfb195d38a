/* SPDX-License-Identifier: MIT */

/*
 * What is retained of the stream's past: its recent reports, which cut a long
 * interval into steps too short for any counter to wrap, and a preempted one at
 * its context switches; and the moments at which its counting was interrupted.
 * One history outlasts all the streams that are opened and closed. All times
 * are unwrapped ticks.
 */

#ifndef OA_HISTORY_H
#define OA_HISTORY_H

#include "util/u_dynarray.h"

#include "hw/oa_device.h"

struct oa_timed_report {
   int64_t ticks;
   struct oa_report report;
   int64_t missing_ticks; /* oa_history's, when this report came */
};

/* The counters stopped, or may have been reset, between these two times. */
struct oa_discontinuity {
   int64_t from_ticks;
   int64_t to_ticks;
   bool set_may_change; /* whatever ran later may have run under another set */
};

/* It starts out as zeros. */
struct oa_history {
   struct util_dynarray reports; /* of oa_timed_report, oldest first */
   unsigned checked_count;       /* of them, those whose dates are certain */
   bool has_unchecked;     /* a report has come since those, kept or not */
   int64_t newest_ticks;   /* the next report is no older */
   int64_t unwanted_ticks; /* reports up to this time are not kept */
   int64_t dropped_ticks;  /* of the newest one dropped for its age */
   int64_t missing_ticks;  /* the latest time at which one may be lost */

   struct util_dynarray discontinuities; /* oldest first */
   int64_t forgotten_ticks; /* the end of the last one that was dropped */
};

void oa_history_finish(struct oa_history *history);

/* Tells it that the next report comes at about this time, as when a stream has
 * been opened or restarted.
 */
void oa_history_resume(struct oa_history *history, int64_t now_ticks);

/* The report is kept only if it comes at least spacing_ticks after the last one
 * that was. One that finds no memory is a lost report. False if it was left out
 * for the spacing.
 */
bool oa_history_add_report(struct oa_history *history,
                           const struct oa_report *report,
                           int64_t spacing_ticks);

/* Notes that a report after the newest one so far, and no later than this time,
 * may be lost.
 */
void oa_history_note_loss(struct oa_history *history, int64_t ticks);

/* Call when the stream has been read to its end. A report carries only 32 bits
 * of time and is dated from its predecessor, so after a long silence or a
 * corrupt report the dates are wrong by whole wraps. Then the reports that came
 * since the last call are dropped.
 */
void oa_history_check_dates(struct oa_history *history, int64_t now_ticks);

void oa_history_add_discontinuity(struct oa_history *history,
                                  struct oa_discontinuity discontinuity);

/* Allows it to drop the reports up to this time, those still to come too, and
 * all but the newest "most".
 */
void oa_history_forget_reports(struct oa_history *history, int64_t ticks,
                               unsigned max_count);
void oa_history_forget_discontinuities(struct oa_history *history,
                                       int64_t ticks);

/* The first report after that time, or NULL. */
const struct oa_timed_report *oa_history_next(const struct oa_history *history,
                                              int64_t ticks);

/* The reports from one time to another, both included. */
const struct oa_timed_report *oa_history_range(const struct oa_history *history,
                                               int64_t from_ticks,
                                               int64_t to_ticks,
                                               unsigned *count);

/* Whether a report between the two times may have been lost or dropped. */
bool oa_history_may_lack_reports(const struct oa_history *history,
                                 int64_t from_ticks, int64_t to_ticks);

/* Whether the counters ran without a stop from one time to another, under the
 * set that was loaded at set_ticks, which is no later.
 */
bool oa_history_is_continuous(const struct oa_history *history,
                              int64_t set_ticks, int64_t from_ticks,
                              int64_t to_ticks);

enum oa_coverage {
   OA_COVERAGE_COMPLETE,
   OA_COVERAGE_PENDING, /* reports that would complete it may still come */
   OA_COVERAGE_LOST,
};

/* If the reports in between cut the time from one report to another into steps
 * in which none of the inputs (enum oa_input) can wrap, adds the counts over
 * all of them to "totals".
 */
enum oa_coverage oa_history_add_steps(const struct oa_history *history,
                                      const struct oa_device *device,
                                      unsigned inputs,
                                      const struct oa_timed_report *from,
                                      const struct oa_timed_report *to,
                                      struct oa_totals *totals);

#endif
