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

/* What the layer must remember while the program records a command buffer, to
 * decide where to add queries. vkBeginCommandBuffer() resets it.
 */
struct recorder {
   /* A fast path for draws. If the next draw can be merged into the previous
    * one (`open`) and measured with it, this points to open->count, and the
    * layer only has to increment that count for the draw. It is NULL otherwise.
    */
   uint32_t *draw_count;

   /* The last recorded command, or NULL once nothing more can be merged into
    * it. With --per pass or --per frame, consecutive commands of one type are
    * merged and measured as one.
    */
   struct command *open;

   /* The pipeline statistics query that the layer has begun for the command
    * `open`, and must end when nothing more is merged into that command.
    */
   struct query open_query;

   enum spool_level level;

   /* The last frame that the user wants measured had ended when recording
    * began. So the layer does not list this command buffer's draws and other
    * work, and adds no queries for them.
    */
   bool ignores_work;

   bool uses_queries;
   bool is_simultaneous;

   /* True if a timestamp has been recorded that can serve as the start time of
    * the next GPU work. A command in which the GPU may wait for the CPU clears
    * this, so that a new timestamp is written and the wait is not timed as
    * work.
    */
   bool has_start;

   bool has_open_work; /* Work has been recorded since the last timestamp. */

   /* The current command is timed alone, so a timestamp must follow it. */
   bool isolates;

   bool is_in_pass;
   bool is_suspended;

   /* The current render pass will be suspended when it ends. */
   bool will_suspend;

   /* The number of views in the current subpass, or 0 if it is unknown. */
   uint8_t view_count;

   VkRenderPass render_pass;
   uint32_t subpass;

   /* The remaining members mirror state that the program has set. */
   struct pipeline *pipelines[BIND_POINT_COUNT];
   struct shader_set shaders; /* the bound graphics shader objects */

   /* `shaders` has changed, so the next draw must set pipelines[BIND_GRAPHICS]
    * to a struct pipeline that describes the new combination of shaders.
    */
   bool has_new_shaders;

   /* The pipeline that the latest command used, or NULL. A software renderer
    * compiles a new pipeline at its first use, so that command is timed alone.
    * Comparing with this member keeps the following commands with the same
    * pipeline from being timed alone too.
    */
   const struct pipeline *last_used;

   struct assembly assembly;
   bool is_conditional;
   bool has_statistics_query;
   bool has_performance_query;
};

struct command_buffer {
   VkCommandBuffer _Atomic handle; /* NULL once it is freed */
   struct device *device;
   struct recorder recorder;

   /* The layer's list of the commands and queries in this command buffer. It is
    * NULL before vkBeginCommandBuffer(), or if memory ran out.
    */
   struct recording *recording;

   bool is_secondary;
   bool is_protected;
   const struct family *family;

   /* The next command buffer in the same pool, or in the list of unused
    * structs.
    */
   struct command_buffer *next;

   struct command_buffer **link_to_it;
};

void command_pool_add(struct device *device, VkCommandPool pool,
                      const VkCommandPoolCreateInfo *info);
void command_pool_remove(struct device *device, VkCommandPool pool);
void command_pools_clear(struct device *device);

/* Returns false if memory runs out. */
bool command_buffer_add(struct device *device, VkCommandBuffer handle,
                        const VkCommandBufferAllocateInfo *info);
void command_buffer_remove(struct device *device, VkCommandBuffer handle);

/* command_buffer_cache maps a VkCommandBuffer to its struct command_buffer
 * without a lock, which matters because every draw does this lookup. An entry
 * may point to a command buffer that another thread is freeing, so a struct
 * command_buffer is never passed to free(), but is kept for reuse.
 */
#define CACHED_COMMAND_BUFFERS 1021
extern struct command_buffer
   *_Atomic command_buffer_cache[CACHED_COMMAND_BUFFERS]
   __attribute__((visibility("hidden")));

/* Returns NULL if the handle is not in the cache. */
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
