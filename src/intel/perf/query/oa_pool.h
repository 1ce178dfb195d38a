/* SPDX-License-Identifier: MIT */

/*
 * Memory for one slot's snapshots, suballocated from mapped chunks. Slots do
 * not share chunks: a buffer that two batches write makes one flush the other.
 */

#ifndef OA_POOL_H
#define OA_POOL_H

#include "oa_driver.h"

/* Reports fill it from the front, and the other values from the back. */
struct oa_chunk {
   struct oa_memory memory;
   const struct oa_driver_ops *ops;
   uint32_t size_B;
   uint32_t front_B;
   uint32_t back_B;
   unsigned references;
};

struct oa_pool {
   struct oa_chunk *current;
};

struct oa_pooled_snapshot {
   struct oa_snapshot snapshot;
   struct oa_chunk *chunk; /* NULL: there is no snapshot */
   uintptr_t position; /* of its commands in their batch; the caller sets it */
};

/* Finds room for a snapshot. Unless referenced, it lasts only until the next
 * call. */
bool oa_pool_suballocate(struct oa_pool *pool, const struct oa_driver_ops *ops,
                         struct oa_driver *driver,
                         const struct oa_snapshot_layout *layout,
                         struct oa_pooled_snapshot *placed);

/* Whether the present chunk lacks room for the snapshot, though none of its own
 * is referenced.
 */
bool oa_pool_can_rewind(const struct oa_pool *pool,
                        const struct oa_snapshot_layout *layout);

/* Uses a spent chunk again. Every batch that wrote to it must have finished,
 * because after a reset the kernel runs an innocent one again from its start.
 */
void oa_pool_rewind(struct oa_pool *pool);

/* Lets go of the chunk that the pool keeps for later snapshots. */
void oa_pool_trim(struct oa_pool *pool);

static inline struct oa_pooled_snapshot
oa_pool_reference(const struct oa_pooled_snapshot *snapshot)
{
   snapshot->chunk->references++;
   return *snapshot;
}

/* Only once the GPU has passed the snapshot, or never will. */
void oa_pool_release(const struct oa_pooled_snapshot *snapshot);

#endif
