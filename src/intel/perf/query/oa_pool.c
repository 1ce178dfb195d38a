/* SPDX-License-Identifier: MIT */

#include "oa_pool.h"

#include <stdlib.h>

#include "util/macros.h"

/* Chunks double, so that one monitor costs a page and many cost few ioctls. */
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

bool
oa_pool_suballocate(struct oa_pool *pool, const struct oa_driver_ops *ops,
                    struct oa_driver *driver,
                    const struct oa_snapshot_layout *layout,
                    struct oa_pooled_snapshot *placed)
{
   const uint32_t report_B = layout->report ? OA_REPORT_B : 0;
   const uint32_t values_B = oa_snapshot_values_B(layout);
   struct oa_chunk *chunk = pool->current;

   if (chunk && chunk->references == 1) {
      chunk->front_B = 0;
      chunk->back_B = chunk->size_B;
   }
   if (!chunk || chunk->back_B - chunk->front_B < report_B + values_B) {
      if (!start_chunk(pool, ops, driver))
         return false;
      chunk = pool->current;
   }

   chunk->back_B -= values_B;
   *placed = (struct oa_pooled_snapshot){
      .snapshot.layout = *layout,
      .snapshot.values = (void *)(chunk->memory.map + chunk->back_B),
      .snapshot.report = (void *)(chunk->memory.map + chunk->front_B),
      .chunk = chunk,
   };
   chunk->front_B += report_B;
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
