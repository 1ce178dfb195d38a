/* SPDX-License-Identifier: MIT */

/* What the core asks of the driver whose batches it measures. */

#ifndef OA_DRIVER_H
#define OA_DRIVER_H

#include "hw/oa_snapshot.h"
#include "stream/oa_stream_owner.h"

/* A context builds one batch in each slot at a time. */
enum oa_batch_slot {
   OA_SLOT_RENDER,
   OA_SLOT_COMPUTE,
   OA_SLOT_COUNT,
};

/* Opaque: the driver's buffer object stands behind it. */
struct oa_buffer;

struct oa_memory {
   struct oa_buffer *buffer;
   uint8_t *map; /* page-aligned, and coherent with the GPU */
};

struct oa_driver_ops {
   /* These are called from any thread. */
   struct oa_fence_ops fences;
   void (*free_memory)(struct oa_buffer *buffer);

   /* The rest, only from the thread that builds the batches. */
   bool (*allocate_memory)(struct oa_driver *driver, uint32_t size_B,
                           struct oa_memory *memory);
   /* A new reference to the fence of the slot's present batch. */
   struct oa_fence *(*reference_fence)(struct oa_driver *driver,
                                       enum oa_batch_slot slot);
   /* Has oa_snapshot_emit() add to the present batch, without ending it, and
    * returns the position of those commands.
    */
   uintptr_t (*emit)(struct oa_driver *driver, enum oa_batch_slot slot,
                     const struct oa_device *device,
                     const struct oa_snapshot *snapshot, uint32_t report_id,
                     const struct oa_memory *memory);
   /* Where the present batch's next command goes. No two places in one batch
    * have the same value.
    */
   uintptr_t (*position)(struct oa_driver *driver, enum oa_batch_slot slot);
   uint32_t *(*commands_at)(struct oa_driver *driver, enum oa_batch_slot slot,
                            uintptr_t position);
   /* Whether the GPU will run nothing of the present batch. */
   bool (*is_skipped)(struct oa_driver *driver, enum oa_batch_slot slot);
   /* Submits each batch that lacks room for commands_B bytes and one draw. */
   void (*make_room)(struct oa_driver *driver, uint32_t commands_B);
   void (*submit)(struct oa_driver *driver, enum oa_batch_slot slot);
   /* Makes the slot's present batch wait for all that the other slot has
    * submitted. Only a driver for GPUs that preempt needs it.
    */
   void (*run_after)(struct oa_driver *driver, enum oa_batch_slot slot,
                     enum oa_batch_slot earlier_slot);
   /* Whether the slot's next command calls oa_context_before_command(). */
   void (*arm)(struct oa_driver *driver, enum oa_batch_slot slot, bool armed);
   /* The kernel's id of the render slot's context. */
   uint32_t (*context_id)(struct oa_driver *driver);
};

#endif
