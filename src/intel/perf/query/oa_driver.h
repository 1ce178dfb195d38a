/* SPDX-License-Identifier: MIT */

/* What the core asks of the driver whose batches it measures. */

#ifndef OA_DRIVER_H
#define OA_DRIVER_H

#include "hw/oa_snapshot.h"

/* The batches that one context builds side by side. */
enum oa_lane {
   OA_LANE_RENDER,
   OA_LANE_COMPUTE,
   OA_LANE_COUNT,
};

/* Opaque: the driver's own types stand behind them. */
struct oa_driver;
struct oa_buffer;
struct oa_fence;

struct oa_memory {
   struct oa_buffer *buffer;
   uint8_t *map; /* page-aligned, and coherent with the GPU */
};

struct oa_driver_ops {
   /* These three are called from any thread. */
   void (*free_memory)(struct oa_buffer *buffer);
   void (*release_fence)(struct oa_driver *driver, struct oa_fence *fence);
   /* False only if the batch is still to finish at the deadline, which is on
    * CLOCK_MONOTONIC. A batch that the kernel rejected has finished.
    */
   bool (*wait_fence)(struct oa_driver *driver, struct oa_fence *fence,
                      int64_t deadline_ns);

   /* The rest, only from the thread that builds the batches. */
   bool (*allocate_memory)(struct oa_driver *driver, uint32_t size_B,
                           struct oa_memory *memory);
   /* The fence of the lane's present batch. */
   struct oa_fence *(*hold_fence)(struct oa_driver *driver, enum oa_lane lane);
   /* Has oa_snapshot_emit() add to the present batch, without ending it. */
   void (*emit)(struct oa_driver *driver, enum oa_lane lane,
                const struct oa_snapshot *snapshot, uint32_t report_id,
                const struct oa_memory *memory);
   uint32_t (*batch_used_B)(struct oa_driver *driver, enum oa_lane lane);
   /* Whether the GPU will run nothing of the present batch. */
   bool (*is_skipped)(struct oa_driver *driver, enum oa_lane lane);
   /* Submits the batches that cannot take so much and then a draw. */
   void (*make_room)(struct oa_driver *driver, uint32_t commands_B);
   void (*submit)(struct oa_driver *driver, enum oa_lane lane);
   /* Whether the lane's next command calls oa_recorder_before_command(). */
   void (*watch)(struct oa_driver *driver, enum oa_lane lane, bool on);
   /* The kernel's id of the render lane's context. */
   uint32_t (*context_id)(struct oa_driver *driver);
};

#endif
