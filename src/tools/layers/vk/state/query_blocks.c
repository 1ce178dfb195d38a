/* SPDX-License-Identifier: MIT */

#include "query_blocks.h"

#define POOL_BLOCKS 32

struct query_pool {
   struct query_pool *next;
   struct query_block blocks[POOL_BLOCKS];
};

static void
add_pool(struct device *device, enum query_kind kind)
{
   static const VkQueryPipelineStatisticFlags statistics[QUERY_KIND_COUNT] = {
      [QUERY_FRAGMENTS] =
         VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
      [QUERY_GEOMETRY] =
         VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
         VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
         VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
   };
   const VkQueryPoolCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
      .queryType = kind == QUERY_TIMESTAMP ? VK_QUERY_TYPE_TIMESTAMP
                                           : VK_QUERY_TYPE_PIPELINE_STATISTICS,
      .queryCount = POOL_BLOCKS * BLOCK_QUERIES,
      .pipelineStatistics = statistics[kind],
   };
   struct query_pool *pool = malloc(sizeof(*pool));
   VkQueryPool handle;
   if (!pool || device->next.vkCreateQueryPool(device->handle, &info, NULL,
                                               &handle) != VK_SUCCESS) {
      free(pool);
      return;
   }
   if (device->reset_queries)
      device->reset_queries(device->handle, handle, 0, info.queryCount);

   pool->next = device->query_pools;
   device->query_pools = pool;
   for (uint32_t i = POOL_BLOCKS; i-- > 0;) {
      pool->blocks[i] = (struct query_block){
         .next = device->spare_blocks[kind],
         .pool = handle,
         .first = i * BLOCK_QUERIES,
      };
      device->spare_blocks[kind] = &pool->blocks[i];
   }
}

struct query_block *
query_block_take(struct device *device, enum query_kind kind)
{
   pthread_mutex_lock(&device->spares_lock);
   if (!device->spare_blocks[kind])
      add_pool(device, kind);
   struct query_block *block = device->spare_blocks[kind];
   if (block) {
      device->spare_blocks[kind] = block->next;
      block->used = 0;
      block->extra_views = 0;
   }
   pthread_mutex_unlock(&device->spares_lock);
   return block;
}

/* Puts blocks of queries back on the device's free list. They are pushed in
 * reverse, so that they are taken again in their original order. Blocks that
 * are adjacent in a query pool then stay adjacent, and their results can be
 * read in one Vulkan call.
 */
void
query_blocks_give_back(struct device *device, enum query_kind kind,
                       struct query_block *const *blocks, uint32_t count)
{
   if (!count)
      return;
   pthread_mutex_lock(&device->spares_lock);
   while (count--) {
      blocks[count]->next = device->spare_blocks[kind];
      device->spare_blocks[kind] = blocks[count];
   }
   pthread_mutex_unlock(&device->spares_lock);
}

void
query_blocks_destroy_all(struct device *device)
{
   while (device->query_pools) {
      struct query_pool *pool = device->query_pools;
      device->query_pools = pool->next;
      device->next.vkDestroyQueryPool(device->handle, pool->blocks[0].pool,
                                      NULL);
      free(pool);
   }
}
