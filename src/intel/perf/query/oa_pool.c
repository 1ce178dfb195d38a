/* SPDX-License-Identifier: MIT */

#include "oa_pool.h"

#include <stdlib.h>

#include "util/macros.h"

/* Each buffer for storing counters is twice the size of the last, within these
 * limits. That way a single measurement costs only a page, and many cost few
 * ioctls.
 */
#define FIRST_CHUNK_B   4096
#define LARGEST_CHUNK_B (128 * 1024)

static void
release_chunk(struct oa_chunk *chunk)
{
   if (--chunk->references == 0) {
      chunk->ops->free_memory(chunk->memory.buffer);
      free(chunk);
   }
}

static bool
start_chunk(struct oa_pool *pool, const struct oa_driver_ops *ops,
            struct oa_driver *driver)
{
   const uint32_t size_B = pool->current
                              ? MIN2(2 * pool->current->size_B, LARGEST_CHUNK_B)
                              : FIRST_CHUNK_B;

   struct oa_chunk *chunk = malloc(sizeof(*chunk));
   if (!chunk)
      return false;
   *chunk = (struct oa_chunk){
      .ops = ops,
      .size_B = size_B,
      .back_B = size_B,
      .references = 1,
   };
   if (!ops->allocate_memory(driver, size_B, &chunk->memory)) {
      free(chunk);
      return false;
   }

   oa_pool_trim(pool);
   pool->current = chunk;
   return true;
}

static uint32_t
report_B(const struct oa_snapshot_layout *layout)
{
   return layout->report ? OA_REPORT_B : 0;
}

static bool
has_room(const struct oa_chunk *chunk, const struct oa_snapshot_layout *layout)
{
   return chunk->back_B - chunk->front_B >=
          report_B(layout) + oa_snapshot_values_B(layout);
}

bool
oa_pool_can_rewind(const struct oa_pool *pool,
                   const struct oa_snapshot_layout *layout)
{
   return pool->current && pool->current->references == 1 &&
          !has_room(pool->current, layout);
}

void
oa_pool_rewind(struct oa_pool *pool)
{
   pool->current->front_B = 0;
   pool->current->back_B = pool->current->size_B;
}

bool
oa_pool_suballocate(struct oa_pool *pool, const struct oa_driver_ops *ops,
                    struct oa_driver *driver,
                    const struct oa_snapshot_layout *layout,
                    struct oa_pooled_snapshot *placed)
{
   if (!(pool->current && has_room(pool->current, layout)) &&
       !start_chunk(pool, ops, driver))
      return false;

   struct oa_chunk *chunk = pool->current;
   chunk->back_B -= oa_snapshot_values_B(layout);
   *placed = (struct oa_pooled_snapshot){
      .snapshot.layout = *layout,
      .snapshot.values = (void *)(chunk->memory.map + chunk->back_B),
      .snapshot.report = (void *)(chunk->memory.map + chunk->front_B),
      .chunk = chunk,
   };
   chunk->front_B += report_B(layout);
   return true;
}

void
oa_pool_trim(struct oa_pool *pool)
{
   if (pool->current)
      release_chunk(pool->current);
   pool->current = NULL;
}

void
oa_pool_release(const struct oa_pooled_snapshot *snapshot)
{
   release_chunk(snapshot->chunk);
}
