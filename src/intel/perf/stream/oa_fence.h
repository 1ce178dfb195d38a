/* SPDX-License-Identifier: MIT */

/* How the core waits for a driver's batches. */

#ifndef OA_FENCE_H
#define OA_FENCE_H

#include <stdbool.h>
#include <stdint.h>

/* Opaque: a driver's own types stand behind them. */
struct oa_driver;
struct oa_fence;

struct oa_fence_ops {
   /* False only if the batch is still to finish at the deadline, which is on
    * CLOCK_MONOTONIC. A batch that the kernel rejected has finished.
    */
   bool (*wait)(struct oa_driver *driver, struct oa_fence *fence,
                int64_t deadline_ns);
   void (*release)(struct oa_driver *driver, struct oa_fence *fence);
   /* Waits for all that the render slot has submitted. Only a driver for GPUs
    * with reports per context needs it.
    */
   void (*wait_for_render_slot)(struct oa_driver *driver);
};

#endif
