/* SPDX-License-Identifier: MIT */

/*
 * The only two batches that the counter code submits itself; all others come
 * from a driver or from a user of the library. Neither draws anything, and the
 * wait for each has a deadline.
 */

#ifndef OA_OWN_BATCH_H
#define OA_OWN_BATCH_H

#include "hw/oa_clock_rate.h"
#include "oa_kernel.h"

/* Waits for the batches that a context has queued on its first engine, by
 * queueing an empty one behind them. Returns 0 or an errno, which is ETIME if
 * they have not finished by the deadline, on CLOCK_MONOTONIC.
 */
int oa_wait_for_context(int drm_fd, uint32_t context_id, int64_t deadline_ns);

/* Reads the GPU's clock (TIMESTAMP) and a context's own clock (CTX_TIMESTAMP)
 * many times, from a batch in a new context, so that their rates can be
 * compared. This takes a few milliseconds. Returns 0 or an errno.
 */
int oa_read_clocks(const struct oa_kernel *kernel,
                   const struct oa_device *device, int64_t deadline_ns,
                   struct oa_clocks readings[OA_CLOCK_READINGS]);

#endif
