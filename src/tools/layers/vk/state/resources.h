/* SPDX-License-Identifier: MIT */

/* What the layer knows of buffers, memory, images and render passes. It needs
 * them for the size and direction of a copy, and to name a pass's target. Each
 * function takes the device's objects_lock itself.
 */

#pragma once

#include "device.h"

/* A longer name of a render target is cut. */
#define MAX_TARGET_NAME_B 64

/* The layer puts no query into a later subpass of a multiview render pass. */
#define MAX_VIEW_SUBPASSES 32

/* One struct serves all kinds, so that any of them can have a name. */
struct resource {
   char name[MAX_TARGET_NAME_B];

   /* A buffer's memory, a view's image, a framebuffer's first view, or a
    * swapchain's surface. For an image, it is its swapchain, if it has one.
    */
   uint64_t parent;

   union {
      VkBufferUsageFlags usage;
      VkQueryType query_type;
      uint8_t view_counts[MAX_VIEW_SUBPASSES]; /* 0 without multiview */
      struct {
         VkMemoryPropertyFlags flags;
         VkBufferUsageFlags usage; /* of all the buffers that it has held */
         VkDeviceSize size_B;
         bool was_mapped;
      } memory;
      struct {
         VkFormat format; /* also of a swapchain */
         uint32_t layer_count;
         uint32_t target_number; /* 0 until it is drawn to */
      } image;
   };
};

void resource_add(struct device *device, enum table table, uint64_t id,
                  const struct resource *resource);
void resource_remove(struct device *device, enum table table, uint64_t id);
void resource_set_name(struct device *device, enum table table, uint64_t id,
                       const char *name);

/* A copy, which is zeroed if the layer does not know the object. */
struct resource resource_get(struct device *device, enum table table,
                             uint64_t id);

void resources_bind_buffer(struct device *device, VkBuffer buffer,
                           VkDeviceMemory memory);
void resources_note_mapping(struct device *device, VkDeviceMemory memory);

/* Either buffer is VK_NULL_HANDLE if that end of the copy is an image. */
enum spool_direction resources_direction(struct device *device, VkBuffer source,
                                         VkBuffer destination);

/* The bytes of a region of an image. 0 if its format is not known. */
uint64_t resources_region_B(struct device *device, VkImage image,
                            const VkImageSubresourceLayers *part,
                            VkExtent3D extent);

/* What a render pass draws to. The number is 0 for a swapchain's image. */
struct target {
   uint32_t number;
   char name[MAX_TARGET_NAME_B];
};

/* Takes the first name that the program has given to the render pass, the
 * framebuffer, its first view or that view's image. Any handle may be null.
 */
struct target resources_target(struct device *device, VkRenderPass pass,
                               VkFramebuffer framebuffer, VkImageView view);
