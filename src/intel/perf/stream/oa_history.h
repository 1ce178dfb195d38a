/* SPDX-License-Identifier: MIT */

/*
 * The stream's recent reports, which cut a long span into steps so short that
 * no counter wraps within one.
 */

#ifndef OA_HISTORY_H
#define OA_HISTORY_H

#include "util/u_dynarray.h"

#include "hw/oa_device.h"

struct oa_timed_report {
   uint64_t ticks;
   struct oa_report report;
};

struct oa_history {
   struct util_dynarray reports; /* of oa_timed_report, oldest first */
   uint64_t newest_ticks;        /* the next report is no older */
   uint64_t horizon_ticks;       /* older reports are of no use */
};

/* Empties the history, for a stream whose reports are all yet to come. */
void oa_history_restart(struct oa_history *history, uint64_t now_ticks);
void oa_history_finish(struct oa_history *history);

/* Keeps what it has, for a stream that has skipped ahead to this time. */
void oa_history_resume(struct oa_history *history, uint64_t now_ticks);

/* Drops reports up to this time, those still to be added too. */
void oa_history_forget_until(struct oa_history *history, uint64_t ticks);

/* A report that finds no memory is a lost report. */
void oa_history_add(struct oa_history *history, const struct oa_report *report);

/* Call when the stream has been read to its end. Reports carry only 32 bits of
 * time and are dated from their predecessor, so after a long silence or a
 * corrupt one the dates are wrong by whole wraps; then they are thrown away.
 */
void oa_history_check_dates(struct oa_history *history, uint64_t now_ticks);

/* The first report after that time, or NULL. */
const struct oa_timed_report *oa_history_next(const struct oa_history *history,
                                              uint64_t ticks);

enum oa_bridge {
   OA_BRIDGE_COMPLETE,
   OA_BRIDGE_INCOMPLETE, /* reports that would do may still come */
   OA_BRIDGE_BROKEN,
};

/* Whether the span between two times can be cut into safe steps. */
enum oa_bridge oa_history_bridge(const struct oa_history *history,
                                 const struct oa_device *device,
                                 uint64_t from_ticks, uint64_t to_ticks);

/* Adds the counts over a span whose bridge is complete. */
void oa_history_accumulate(const struct oa_history *history,
                           const struct oa_device *device,
                           const struct oa_report *from, uint64_t from_ticks,
                           const struct oa_report *to, uint64_t to_ticks,
                           struct oa_totals *totals);

#endif
