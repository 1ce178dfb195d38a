/* SPDX-License-Identifier: MIT */

/*
 * A context's share of Gen9's and Gen11's global counters, in an interval
 * during which other contexts ran. The OA unit writes a report at each context
 * switch, with the id of the incoming context, and those cut the interval into
 * stretches:
 *
 *    begin      switch      switch      switch      switch        end
 *      |--ours----|--other----|--ours-----|--other----|---ours-----|
 *
 * Only the context that the stream is filtered on keeps one id. Any other, and
 * every compute batch, can be told apart only if it was switched out just once.
 *
 * The stretches must add up to the time that the context's own clock counted.
 * That catches a report that went missing without a word from the kernel.
 */

#ifndef OA_SHARE_H
#define OA_SHARE_H

#include "hw/oa_interval.h"
#include "oa_history.h"

/* Stores the share in *totals, if the history's reports tell it. If they show
 * that no other context ran after all, it corrects the interval's residency.
 */
enum oa_coverage oa_share_add_up(const struct oa_history *history,
                                 const struct oa_device *device,
                                 const struct oa_timed_report *begin,
                                 const struct oa_timed_report *end,
                                 struct oa_interval *interval,
                                 struct oa_totals *totals);

#endif
