/* SPDX-License-Identifier: MIT */

/* The layer's query pools, handed out in blocks of queries. Each command buffer
 * takes as many blocks as it needs, so even a long frame does not run out of
 * queries.
 */

#pragma once

#include "device.h"

/* The number of queries in a block. It must be at least 32, since a multiview
 * pass needs up to that many consecutive queries.
 */
#define BLOCK_QUERIES 64

struct query_block {
   struct query_block *next; /* the next in the list of unused blocks */
   VkQueryPool pool;
   uint32_t first;
   uint32_t used;

   /* A timestamp in a multiview pass takes a query for each view, and only the
    * first query gets the time. This has a bit for each query of the block that
    * gets none, so that the layer does not try to read it.
    */
   uint64_t extra_views;

   /* The host must reset this block's queries before it uses them again.
    * Normally it resets them as it reads the results, so this is set only if
    * the GPU copied the results, or nobody read them.
    */
   bool needs_reset;
};

/* How many uint64_t the result of a query has. */
static inline uint32_t
query_words(enum query_kind kind)
{
   return kind == QUERY_GEOMETRY ? 3 : 1;
}

/* Returns an unused block of queries, or NULL if the driver or the C library
 * has no memory left.
 */
struct query_block *query_block_take(struct device *device,
                                     enum query_kind kind);

/* Makes the blocks available for reuse. The GPU must have finished with them.
 */
void query_blocks_give_back(struct device *device, enum query_kind kind,
                            struct query_block *const *blocks, uint32_t count);

void query_blocks_destroy_all(struct device *device);
