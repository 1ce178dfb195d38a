/* SPDX-License-Identifier: MIT */

/*
 * The operations that a driver must provide so that the counter code can
 * measure its batches.
 */

#ifndef OA_DRIVER_H
#define OA_DRIVER_H

#include "hw/oa_snapshot.h"
#include "stream/oa_stream_owner.h"

/* A GL context builds up to two batches at a time, one for rendering and one
 * for compute. A slot says which of the two is meant.
 */
enum oa_batch_slot {
   OA_SLOT_RENDER,
   OA_SLOT_COMPUTE,
   OA_SLOT_COUNT,
};

/* This type is never defined: each driver casts its own buffer object to it. */
struct oa_buffer;

struct oa_memory {
   struct oa_buffer *buffer;
   uint8_t *map; /* page-aligned, and coherent with the GPU */
};

struct oa_driver_ops {
   /* "fences" and "free_memory" may be called from any thread. */
   struct oa_fence_ops fences;
   void (*free_memory)(struct oa_buffer *buffer);

   /* The operations below are called only from the thread that builds the
    * batches.
    */
   bool (*allocate_memory)(struct oa_driver *driver, uint32_t size_B,
                           struct oa_memory *memory);
   /* Returns a new reference to the fence of the render or compute batch
    * ("slot" says which) that is being built.
    */
   struct oa_fence *(*reference_fence)(struct oa_driver *driver,
                                       enum oa_batch_slot slot);
   /* Appends the commands that store the counters to the render or compute
    * batch that "slot" names, with oa_snapshot_emit(), and returns their
    * position in the batch. It must not flush the batch.
    */
   uintptr_t (*emit)(struct oa_driver *driver, enum oa_batch_slot slot,
                     const struct oa_device *device,
                     const struct oa_snapshot *snapshot, uint32_t report_id,
                     const struct oa_memory *memory);
   /* Returns the position of the next command in the render or compute batch
    * ("slot" says which). It may be an offset or a pointer, as long as
    * different places in one batch have different values.
    */
   uintptr_t (*position)(struct oa_driver *driver, enum oa_batch_slot slot);
   uint32_t *(*commands_at)(struct oa_driver *driver, enum oa_batch_slot slot,
                            uintptr_t position);
   /* Returns whether the GPU will skip the whole render or compute batch
    * ("slot" says which), as it does under GL_INTEL_blackhole_render.
    */
   bool (*is_skipped)(struct oa_driver *driver, enum oa_batch_slot slot);
   /* Submits each batch that lacks room for commands_B bytes and one draw. */
   void (*make_room)(struct oa_driver *driver, uint32_t commands_B);
   void (*submit)(struct oa_driver *driver, enum oa_batch_slot slot);
   /* Makes the GPU run the batch that is being built only after all batches of
    * the other kind that the context has submitted, so that they cannot preempt
    * each other during a measurement. "slot" is the kind of the new batch
    * (render or compute), and earlier_slot is the other kind. Only a driver for
    * Gen9 and later needs to implement this.
    */
   void (*run_after)(struct oa_driver *driver, enum oa_batch_slot slot,
                     enum oa_batch_slot earlier_slot);
   /* Sets whether the driver must call oa_context_before_command() before it
    * writes the next command into the render or compute batch ("slot" says
    * which). That call lets an active measurement store the counters just
    * before the work begins.
    */
   void (*arm)(struct oa_driver *driver, enum oa_batch_slot slot, bool armed);
   /* Returns the i915 context id under which the render batches run. */
   uint32_t (*context_id)(struct oa_driver *driver);
};

#endif
