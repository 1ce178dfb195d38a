/* SPDX-License-Identifier: MIT */

/*
 * The OA unit for clients that submit their own batches, or none. Nobody knows
 * what they have in flight, so the unit remembers what they may come to ask:
 * the stream's recent reports, and each break in its counting. An "era" is the
 * number of breaks so far.
 */

#ifndef OA_LOOKBACK_H
#define OA_LOOKBACK_H

#include "util/simple_mtx.h"

#include "metrics/oa_status.h"
#include "hw/oa_sum.h"

struct oa_unit;
struct oa_claim;

/* Reports are kept for 23 minutes, and breaks for 45: within half the
 * timestamp's circle, which of two times is the earlier is certain.
 */
#define OA_LOOKBACK_REPORT_TICKS (UINT64_C(1) << 34)
#define OA_LOOKBACK_NS           (45 * 60 * INT64_C(1000000000))

/* The counters stopped, or may have been reset, between two times. */
struct oa_break {
   uint64_t from_ticks;
   uint64_t to_ticks;
   int64_t cpu_ns;
   bool closed; /* else the kernel restarted the unit after an overflow */
};

/* Starts out as zeros. The unit's lock guards it. */
struct oa_lookback {
   simple_mtx_t entry_lock; /* outside all others; held to enter or leave */
   struct util_dynarray breaks;
   uint64_t first_era; /* that which breaks[0] ended */

   /* Of the stream that closed last, so that results outlast it. */
   struct oa_history closed_history;
   uint64_t closed_era;

   bool recording; /* this process holds a stream that is not the unit's */
};

static inline void
oa_lookback_finish(struct oa_lookback *lookback)
{
   util_dynarray_fini(&lookback->breaks);
   oa_history_finish(&lookback->closed_history);
}

/* oa_unit_claim() without a queue or "holding", and its reverse. */
enum oa_status oa_lookback_enter(struct oa_unit *unit,
                                 const struct oa_claim *claim, int *set);
void oa_lookback_leave(struct oa_unit *unit);

/* The rest is called with the unit's lock held. */

uint64_t oa_lookback_era(const struct oa_unit *unit);

/* NULL if there is none, or it found no memory. */
const struct oa_break *oa_lookback_last_break(const struct oa_unit *unit);

/* Moves the open stream's reports into its history, and tells the GPU's time.
 * False if that is unknown.
 */
bool oa_lookback_read(struct oa_unit *unit, uint64_t *now_ticks);

/* The same, only if the kernel's buffer is filling up. */
void oa_lookback_tend(struct oa_unit *unit);

/* Adds an interval whose commands were written in that era, if its counts are
 * certain: then the answer is OA_BRIDGE_COMPLETE. Never waits.
 */
enum oa_bridge oa_lookback_add(struct oa_unit *unit, uint64_t era,
                               const struct oa_interval *interval,
                               struct oa_sum *sum);

#endif
