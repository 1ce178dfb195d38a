/* SPDX-License-Identifier: MIT */

/* The program's command buffers, and the state of each while it is recorded.
 * Vulkan lets only one thread use a command buffer at a time, so that state
 * needs no lock.
 */

#pragma once

#include "recording.h"
#include "shader_objects.h"

enum bind_point {
   BIND_GRAPHICS,
   BIND_COMPUTE,
   BIND_RAYS,
   BIND_POINT_COUNT,
};

/* The state while a command buffer is recorded, from vkBeginCommandBuffer(). */
struct recorder {
   /* The fast path for draws that share a row. If this is set, a draw's hook
    * only increments it.
    */
   uint32_t *draw_count;

   /* The last event, while more commands may be merged into it; or NULL. */
   struct command *open;
   struct query open_query; /* a statistics query that it still has to end */

   enum spool_level level;
   bool ignores_work; /* the capture is over */
   bool uses_queries;
   bool is_simultaneous;
   bool has_start;     /* a timestamp precedes, with no wait after it */
   bool has_open_work; /* work has come since that timestamp */
   bool isolates;      /* a timestamp is to follow the current command */

   bool is_in_pass;
   bool is_suspended;
   bool will_suspend;  /* at the end of the current pass */
   uint8_t view_count; /* 0 if the layer does not know it */
   VkRenderPass render_pass;
   uint32_t subpass;

   /* What the program has done. */
   struct pipeline *pipelines[BIND_POINT_COUNT];
   struct shader_set shaders; /* the graphics shader objects */
   bool has_new_shaders;      /* pipelines[BIND_GRAPHICS] is not yet theirs */
   const struct pipeline *last_used; /* by a command */
   struct assembly assembly;
   bool is_conditional;
   bool has_statistics_query;
   bool has_performance_query;
};

struct command_buffer {
   VkCommandBuffer _Atomic handle; /* NULL once it is freed */
   struct device *device;
   struct recorder recorder;
   struct recording *recording; /* NULL before it is begun, or without memory */

   bool is_secondary;
   bool is_protected;
   const struct family *family;
   struct command_buffer *next; /* in its pool, or among the spare ones */
   struct command_buffer **link_to_it;
};

void command_pool_add(struct device *device, VkCommandPool pool,
                      const VkCommandPoolCreateInfo *info);
void command_pool_remove(struct device *device, VkCommandPool pool);
void command_pools_clear(struct device *device);

/* False without memory. */
bool command_buffer_add(struct device *device, VkCommandBuffer handle,
                        const VkCommandBufferAllocateInfo *info);
void command_buffer_remove(struct device *device, VkCommandBuffer handle);

/* A hook runs for each draw, so it first looks into this cache, which needs no
 * lock. An entry may point to a command buffer that another thread is freeing,
 * so a struct command_buffer is never given to free(), only reused.
 */
#define CACHED_COMMAND_BUFFERS 1021
extern struct command_buffer
   *_Atomic command_buffer_cache[CACHED_COMMAND_BUFFERS]
   __attribute__((visibility("hidden")));

/* NULL if it is not in the cache. */
static inline struct command_buffer *
command_buffer_if_cached(VkCommandBuffer handle)
{
   struct command_buffer *cached =
      atomic_load_explicit(&command_buffer_cache[(uint32_t)(uintptr_t)handle %
                                                 CACHED_COMMAND_BUFFERS],
                           memory_order_acquire);
   return cached && cached->handle == handle ? cached : NULL;
}

struct command_buffer *command_buffer_of(VkCommandBuffer handle);
