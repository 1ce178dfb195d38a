/* SPDX-License-Identifier: MIT */

/*
 * Allocates GPU memory for snapshots (copies of the counters that the GPU
 * writes), from larger mapped buffers called chunks. The render batch and the
 * compute batch each have their own pool, because the driver flushes one batch
 * when the other writes to the same buffer.
 */

#ifndef OA_POOL_H
#define OA_POOL_H

#include "oa_driver.h"

/* One mapped buffer into which the GPU stores its counters. Each copy of the
 * counters has up to two parts. The struct oa_report, which must be aligned to
 * 64 bytes, is allocated from the front of the buffer. The struct
 * oa_snapshot_values is allocated from the back, so that no padding is needed
 * between reports.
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
   /* The buffer that contains "snapshot"; NULL if this struct is empty. */
   struct oa_chunk *chunk;

   /* The position in their batch of the commands that make the GPU store its
    * counters in "snapshot". oa_pool_suballocate() does not set this; its
    * caller does, after writing the commands.
    */
   uintptr_t position;
};

/* Allocates GPU memory for one copy of the counters. Unless the caller keeps it
 * with oa_pool_reference(), it is valid only until the next call. Returns false
 * if out of memory.
 */
bool oa_pool_suballocate(struct oa_pool *pool, const struct oa_driver_ops *ops,
                         struct oa_driver *driver,
                         const struct oa_snapshot_layout *layout,
                         struct oa_pooled_snapshot *placed);

/* Returns whether the pool's current buffer is too full for another copy of the
 * counters with this layout, but nothing in it is still in use, so that it
 * could be reused from its start.
 */
bool oa_pool_can_rewind(const struct oa_pool *pool,
                        const struct oa_snapshot_layout *layout);

/* Reuses the pool's current buffer from its start. oa_pool_can_rewind() must be
 * true, and every batch that wrote to the buffer must have finished. (After a
 * GPU reset the kernel reruns an unfinished batch from its start, which would
 * overwrite the buffer's new contents.)
 */
void oa_pool_rewind(struct oa_pool *pool);

/* Releases the buffer that the pool keeps for future allocations. */
void oa_pool_trim(struct oa_pool *pool);

static inline struct oa_pooled_snapshot
oa_pool_reference(const struct oa_pooled_snapshot *snapshot)
{
   snapshot->chunk->references++;
   return *snapshot;
}

/* Drops a reference to memory from oa_pool_suballocate(). Call this only once
 * the GPU has written that memory, or is certain never to.
 */
void oa_pool_release(const struct oa_pooled_snapshot *snapshot);

#endif
