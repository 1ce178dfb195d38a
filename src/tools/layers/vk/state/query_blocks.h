/* SPDX-License-Identifier: MIT */

/* The layer's query pools, handed out in blocks of queries. Each command buffer
 * takes as many blocks as it needs, so even a long frame does not run out of
 * queries.
 */

#pragma once

#include "device.h"

/* The layer hands out its Vulkan queries in blocks of this many. It must be at
 * least 32, because in a multiview render pass one query takes a consecutive
 * index for each view, and there can be 32 views.
 */
#define BLOCK_QUERIES 64

struct query_block {
   struct query_block *next; /* the next in the list of unused blocks */
   VkQueryPool pool;
   uint32_t first;
   uint32_t used;

   /* In a multiview render pass, a timestamp takes one query for each view, but
    * only the first of these queries receives the time. Bit i of this mask is
    * set if the block's query i is one of the others, which the layer must not
    * try to read.
    */
   uint64_t extra_views;

   /* True if the CPU must reset this block's queries before they are used in a
    * command buffer whose results the CPU reads. Normally the CPU resets
    * queries as it reads their results. So this is set only if the results were
    * copied out by GPU commands instead, or were never read.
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
