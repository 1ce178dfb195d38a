/* SPDX-License-Identifier: MIT */

/*
 * Measures the rate of CTX_TIMESTAMP, which runs only while its context is on
 * the GPU, against TIMESTAMP, which always runs. We compare the two clocks to
 * detect preemption.
 *
 * They have the same rate on Gen9 and Gen12. For Gen11 the kernel and IGT give
 * different rates, both approximate. So on Gen11 we run a batch that reads both
 * clocks many times, with a few stalls between readings, and fit a line through
 * the results.
 */

#ifndef OA_CLOCK_RATE_H
#define OA_CLOCK_RATE_H

#include "oa_snapshot.h"

/* The largest error, in ticks, that we expect in a reading of CTX_TIMESTAMP,
 * the GPU clock that stops while its context is preempted. We assume that any
 * preemption lasts longer than this. So if CTX_TIMESTAMP falls more than this
 * many ticks behind TIMESTAMP, the GPU clock that always runs, the context was
 * preempted.
 */
#define OA_CLOCK_SLACK_TICKS 11

#define OA_CLOCK_READINGS 257

/* The ratio of the two clocks, given as the ticks that TIMESTAMP (which always
 * runs) and CTX_TIMESTAMP (which runs only while its context does) counted over
 * a time without preemption.
 */
struct oa_clock_rate {
   uint32_t wall_ticks; /* 0 if the rate is unknown */
   uint32_t context_ticks;
   uint32_t error_ticks; /* the largest possible error of context_ticks */
};

#define OA_SAME_CLOCK_RATE ((struct oa_clock_rate){1, 1, 0})

/* Computes the rate of CTX_TIMESTAMP (which runs only while its context does)
 * against TIMESTAMP (which always runs) from a series of readings of both. It
 * ignores each step between two readings in which another context ran. The
 * result has wall_ticks 0 (unknown) if that applies to half of the steps or
 * more, or if CTX_TIMESTAMP hardly advanced.
 */
struct oa_clock_rate
oa_clock_rate_fit(const struct oa_clocks readings[OA_CLOCK_READINGS]);

/* *rate is the speed of a GPU context's own clock (CTX_TIMESTAMP) relative to
 * the GPU's clock (TIMESTAMP). This function computes that speed again from the
 * clock readings "from" and "to", and replaces *rate if the new figure is more
 * precise. The caller must know that the context was not preempted between the
 * two readings.
 */
void oa_clock_rate_refine(struct oa_clock_rate *rate, struct oa_clocks from,
                          struct oa_clocks to);

#endif
