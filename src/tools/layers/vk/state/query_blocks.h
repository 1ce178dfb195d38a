/* SPDX-License-Identifier: MIT */

/* The layer's query pools, handed out in blocks. A recording takes as many as
 * it needs, so there is no ring of queries that a long frame could overrun.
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
    * gets none.
    */
   uint64_t extra_views;

   /* The host resets queries as soon as it has read them. This is set if the
    * block was used but not read on the host, and so has not been reset.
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
