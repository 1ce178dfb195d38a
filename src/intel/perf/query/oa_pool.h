/* SPDX-License-Identifier: MIT */

/*
 * Allocates GPU memory for snapshots, from larger mapped buffers called chunks.
 * The render batch and the compute batch each have their own pool, because the
 * driver flushes one batch when the other writes to the same buffer.
 */

#ifndef OA_POOL_H
#define OA_POOL_H

#include "oa_driver.h"

/* One mapped buffer. OA reports, which need more alignment, are allocated from
 * its front, and the snapshots' other values from its back.
 */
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
   struct oa_chunk *chunk; /* NULL if there is no snapshot */

   /* Where the snapshot's commands are in their batch; the caller sets this. */
   uintptr_t position;
};

/* Allocates memory for a snapshot. Unless the caller keeps it with
 * oa_pool_reference(), it is valid only until the next call. Returns false if
 * out of memory.
 */
bool oa_pool_suballocate(struct oa_pool *pool, const struct oa_driver_ops *ops,
                         struct oa_driver *driver,
                         const struct oa_snapshot_layout *layout,
                         struct oa_pooled_snapshot *placed);

/* Returns whether the current chunk is too full for a snapshot with this
 * layout, but none of the snapshots in it is still in use.
 */
bool oa_pool_can_rewind(const struct oa_pool *pool,
                        const struct oa_snapshot_layout *layout);

/* Reuses the current chunk from its start. oa_pool_can_rewind() must be true,
 * and every batch that wrote to the chunk must have finished. (After a GPU
 * reset the kernel reruns an unfinished batch from its start, which would
 * overwrite the new snapshots.)
 */
void oa_pool_rewind(struct oa_pool *pool);

/* Releases the chunk that the pool keeps for future snapshots. */
void oa_pool_trim(struct oa_pool *pool);

static inline struct oa_pooled_snapshot
oa_pool_reference(const struct oa_pooled_snapshot *snapshot)
{
   snapshot->chunk->references++;
   return *snapshot;
}

/* Drops a reference to a snapshot. Call this only once the GPU has written the
 * snapshot, or is certain never to.
 */
void oa_pool_release(const struct oa_pooled_snapshot *snapshot);

#endif
