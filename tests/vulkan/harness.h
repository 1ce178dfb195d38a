/* SPDX-License-Identifier: MIT */

/*
 * What the Vulkan programs of the tests and benchmarks share: a device, an
 * image to draw into, pipelines whose cost is set by push constants, and an
 * optional X11 window. Any error of Vulkan ends the program.
 */

#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

#define TARGET_FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define MAX_QUEUES    8

#define CHECK(call)                                                            \
   do {                                                                        \
      const VkResult checked = (call);                                         \
      if (checked < 0) {                                                       \
         fprintf(stderr, "%s failed with %d\n", #call, checked);               \
         exit(3);                                                              \
      }                                                                        \
   } while (0)

#define INFO(type, name, ...)                                                  \
   (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

enum gpu_option {
   WITH_WINDOW = 1,
   WITH_ALL_QUEUES = 2,
   WITH_STATISTICS = 4, /* the program makes statistics queries itself */
   WITH_UNKNOWN_STRUCTURE = 8,
};

struct buffer {
   VkBuffer handle;
   VkDeviceMemory memory;
};

struct queue {
   VkQueue handle;
   uint32_t family;
   VkQueueFlags flags;
   VkCommandPool pool;
};

struct gpu {
   VkInstance instance;
   VkPhysicalDevice physical;
   VkPhysicalDeviceProperties properties;
   VkDevice device;
   struct queue queues[MAX_QUEUES]; /* the first one can draw */
   unsigned queue_count;

   /* The target has two layers. Only the passes with two views use both. */
   uint32_t size;
   VkImage image;
   VkDeviceMemory image_memory;
   VkImageView views[2]; /* these three by the number of views, less 1 */
   VkRenderPass passes[2];
   VkFramebuffer framebuffers[2];

   VkDescriptorSetLayout set_layout;
   VkDescriptorPool set_pool;
   VkDescriptorSet set;
   VkPipelineLayout layout;

   /* gpu_close() destroys these. */
   struct buffer buffers[8];
   unsigned buffer_count;
   VkPipeline pipelines[64];
   unsigned pipeline_count;
   VkFence fences[16];
   unsigned fence_count;
   VkSemaphore semaphores[64];
   unsigned semaphore_count;

   struct window *window;
};

/* The push constants. */
struct load {
   uint32_t vertex_loops;
   uint32_t fragment_loops; /* also those of the compute shader */
   float size;              /* 1 covers the target */
   float shade;
};

struct pipeline_options {
   const char *name;
   uint32_t variant;
   bool has_two_views;
   bool is_dynamic; /* for dynamic rendering */
   bool is_long;    /* its fragment shader takes long to compile */
   bool is_strip;
};

void gpu_open(struct gpu *gpu, uint32_t size, unsigned options);
void gpu_close(struct gpu *gpu);
void gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle,
              const char *name);
#define GPU_FUNCTION(gpu, name)                                                \
   ((PFN_##name)vkGetInstanceProcAddr((gpu)->instance, #name))

struct buffer gpu_buffer(struct gpu *gpu, VkDeviceSize size_B,
                         VkBufferUsageFlags usage, bool is_host_visible);
VkFence gpu_fence(struct gpu *gpu);
VkSemaphore gpu_semaphore(struct gpu *gpu, VkSemaphoreType type);
VkPipeline gpu_pipeline(struct gpu *gpu, struct pipeline_options options);

/* Its work groups have 16 by 2 invocations. */
VkPipeline gpu_compute_pipeline(struct gpu *gpu, const char *name);

/* A VkShaderEXT of the mock driver, with the code that a pipeline has in that
 * stage. `constant` is the variant, or the height of a work group.
 */
uint64_t gpu_shader_object(const struct gpu *gpu, VkShaderStageFlagBits stage,
                           uint32_t constant, const char *name);

/* A command buffer for the queue, which is being recorded. With `inherited` it
 * is a secondary one.
 */
VkCommandBuffer gpu_record(const struct gpu *gpu, const struct queue *queue,
                           VkCommandBufferUsageFlags usage,
                           const VkCommandBufferInheritanceInfo *inherited);

/* Ends the command buffer, submits it to the first queue, and waits for it. */
void gpu_run(const struct gpu *gpu, VkCommandBuffer commands);
void gpu_submit(const struct queue *queue, uint32_t count,
                const VkCommandBuffer *commands, VkFence fence);
void gpu_wait(const struct gpu *gpu, VkFence fence); /* and resets it */

/* Prints a checksum of the first layer of the target. */
void gpu_print_picture(struct gpu *gpu);

void cmd_barrier(VkCommandBuffer commands);
void cmd_begin_pass(const struct gpu *gpu, VkCommandBuffer commands,
                    bool has_two_views, VkSubpassContents contents);
void cmd_begin_rendering(const struct gpu *gpu, VkCommandBuffer commands,
                         VkRenderingFlags flags, uint32_t view_mask);
void cmd_load(const struct gpu *gpu, VkCommandBuffer commands,
              struct load load);
void cmd_draw(const struct gpu *gpu, VkCommandBuffer commands,
              VkPipeline pipeline, uint32_t vertices, struct load load);
void cmd_dispatch(const struct gpu *gpu, VkCommandBuffer commands,
                  VkPipeline pipeline, uint32_t groups, uint32_t loops);

/* harness_window.c. The window shows nothing: its images are only presented. */
void window_open(struct gpu *gpu);
void window_close(struct gpu *gpu);
void window_remake_swapchain(struct gpu *gpu, bool passes_old_one);

/* Acquires an image, and submits the commands, which may be NULL, to the first
 * queue. window_present() then presents that image from any queue.
 */
void window_submit(struct gpu *gpu, VkCommandBuffer commands, VkFence fence);
void window_present(struct gpu *gpu, const struct queue *queue);
