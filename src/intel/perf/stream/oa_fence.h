/* SPDX-License-Identifier: MIT */

/* The callbacks through which the counter code waits for a driver's batches. */

#ifndef OA_FENCE_H
#define OA_FENCE_H

#include <stdbool.h>
#include <stdint.h>

/* These types are never defined: each driver casts its own context and fence to
 * them.
 */
struct oa_driver;
struct oa_fence;

struct oa_fence_ops {
   /* Waits for the fence's batch until deadline_ns on CLOCK_MONOTONIC. Returns
    * false only on a timeout. A batch that the kernel rejected counts as
    * finished.
    */
   bool (*wait)(struct oa_driver *driver, struct oa_fence *fence,
                int64_t deadline_ns);
   void (*release)(struct oa_driver *driver, struct oa_fence *fence);
   /* Waits for every render batch that the context has submitted. Only a driver
    * for Gen12 needs this, since on that GPU an i915 perf stream can open only
    * on an idle context.
    */
   void (*wait_for_render_slot)(struct oa_driver *driver);
};

#endif
