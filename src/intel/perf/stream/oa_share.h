/* SPDX-License-Identifier: MIT */

/*
 * Extracts one context's counts from an interval during which other contexts
 * also ran. This is for Gen9 and Gen11, whose counters count the whole GPU.
 *
 * The counter hardware writes a report into the i915 perf stream at each
 * context switch, with the id of the incoming context. Those reports divide the
 * interval into stretches, and we add up the ones that are ours:
 *
 *    begin      switch      switch      switch      switch        end
 *      |--ours----|--other----|--ours-----|--other----|---ours-----|
 *
 * Only the context that the stream was opened for has a stable id in the
 * reports. For any other context, and for compute batches, we can identify our
 * stretches only if there was a single preemption.
 *
 * As a check, our stretches must add up to the time that CTX_TIMESTAMP counted
 * for the context. That catches a report that was lost without notice from the
 * kernel.
 */

#ifndef OA_SHARE_H
#define OA_SHARE_H

#include "hw/oa_interval.h"
#include "oa_history.h"

/* Stores in *totals what our context counted between the hardware reports
 * "begin" and "end", leaving out the counts of contexts that preempted it. For
 * that it needs the reports that the hardware wrote at the context switches,
 * which it looks for in "history". The result says whether those reports are
 * complete, still to come or lost. If they show that no other context ran after
 * all, the function changes interval->residency to say that our context was not
 * preempted.
 */
enum oa_coverage oa_share_add_up(const struct oa_history *history,
                                 const struct oa_device *device,
                                 const struct oa_timed_report *begin,
                                 const struct oa_timed_report *end,
                                 struct oa_interval *interval,
                                 struct oa_totals *totals);

#endif
