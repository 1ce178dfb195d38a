/* SPDX-License-Identifier: MIT */

/*
 * How fast CTX_TIMESTAMP, a context's own clock, ticks beside TIMESTAMP. The
 * two agree on Gen9 and Gen12. For Gen11 the kernel and IGT give different
 * rates, both rough, so there a batch measures it: it reads both clocks many
 * times, with a few stalls between one reading and the next.
 */

#ifndef OA_CLOCK_RATE_H
#define OA_CLOCK_RATE_H

#include "oa_snapshot.h"

/* How far a reading of the context's clock may be off. A switch to another
 * context and back is taken to last longer.
 */
#define OA_CLOCK_SLACK_TICKS 11

#define OA_CLOCK_READINGS 257

/* What both clocks counted while the context stayed on the GPU. */
struct oa_clock_rate {
   uint32_t wall_ticks; /* 0: the rate is unknown */
   uint32_t context_ticks;
   uint32_t error_ticks; /* the most by which context_ticks can be off */
};

#define OA_SAME_CLOCK_RATE ((struct oa_clock_rate){1, 1, 0})

/* Other contexts may have run between some of the readings, but not between
 * most. Otherwise, and if the context's clock hardly ran, the rate is unknown.
 */
struct oa_clock_rate
oa_clock_rate_fit(const struct oa_clocks readings[OA_CLOCK_READINGS]);

/* Takes the rate from two more readings, if that makes it more precise. The
 * context must be known to have stayed on the GPU between them.
 */
void oa_clock_rate_refine(struct oa_clock_rate *rate, struct oa_clocks from,
                          struct oa_clocks to);

#endif
