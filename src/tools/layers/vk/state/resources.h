/* SPDX-License-Identifier: MIT */

/* What the layer knows of buffers, memory, images and render passes. It needs
 * them for the size and direction of a copy, and to name a pass's target. Each
 * function takes the device's objects_lock itself.
 */

#pragma once

#include "device.h"

/* Debug names of images, framebuffers and render passes are cut to this size.
 */
#define MAX_TARGET_NAME_B 64

/* The layer stores the number of multiview views for at most this many
 * subpasses of a render pass. It needs that number to allocate a query, so in a
 * multiview render pass it adds no queries to later subpasses.
 */
#define MAX_VIEW_SUBPASSES 32

/* What the layer knows of a buffer, image, render pass or similar object. One
 * struct serves all these types, so that any of them can have a debug name.
 */
struct resource {
   char name[MAX_TARGET_NAME_B];

   /* The handle of a related object, or 0: a buffer's memory, a view's image, a
    * framebuffer's first view, a swapchain's surface, or an image's swapchain.
    */
   uint64_t parent;

   union {
      VkBufferUsageFlags usage;
      VkQueryType query_type;

      /* For a render pass: each subpass's number of views, or 0 without
       * multiview.
       */
      uint8_t view_counts[MAX_VIEW_SUBPASSES];

      struct {
         VkMemoryPropertyFlags flags;

         /* The combined usage of all buffers ever bound to this memory. */
         VkBufferUsageFlags usage;

         VkDeviceSize size_B;
         bool was_mapped;
      } memory;
      struct {
         /* These members describe an image. For a swapchain, they describe the
          * images that it contains.
          */
         VkFormat format;

         uint32_t layer_count;

         /* The number by which the profile refers to this image as a render
          * target, or 0 until it is drawn to.
          */
         uint32_t target_number;
      } image;
   };
};

void resource_add(struct device *device, enum table table, uint64_t id,
                  const struct resource *resource);
void resource_remove(struct device *device, enum table table, uint64_t id);
void resource_set_name(struct device *device, enum table table, uint64_t id,
                       const char *name);

/* Returns a copy of what is known of the object, or a zeroed struct if the
 * object is unknown.
 */
struct resource resource_get(struct device *device, enum table table,
                             uint64_t id);

void resources_bind_buffer(struct device *device, VkBuffer buffer,
                           VkDeviceMemory memory);
void resources_note_mapping(struct device *device, VkDeviceMemory memory);

/* Judges whether a copy is an upload, a readback or stays on the device. Pass
 * VK_NULL_HANDLE for an end of the copy that is an image.
 */
enum spool_direction resources_direction(struct device *device, VkBuffer source,
                                         VkBuffer destination);

/* Returns the size of a region of an image, or 0 if its format is not known. */
uint64_t resources_region_B(struct device *device, VkImage image,
                            const VkImageSubresourceLayers *part,
                            VkExtent3D extent);

/* The image that a render pass draws to. Images are numbered from 1 as they are
 * first drawn to, but all swapchain images have the number 0.
 */
struct target {
   uint32_t number;
   char name[MAX_TARGET_NAME_B];
};

/* Identifies what a render pass draws to. The result's name is the first debug
 * name found on the render pass, the framebuffer, its first view or that view's
 * image. Any handle may be null.
 */
struct target resources_target(struct device *device, VkRenderPass pass,
                               VkFramebuffer framebuffer, VkImageView view);
