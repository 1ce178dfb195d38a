/* SPDX-License-Identifier: MIT */

#include "resources.h"

#include <stdio.h>

static struct resource *
find(const struct device *device, enum table table, uint64_t id)
{
   return id_map_find(&device->tables[table], id);
}

void
resource_add(struct device *device, enum table table, uint64_t id,
             const struct resource *resource)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct resource *entry =
      id_map_get(&device->tables[table], id, sizeof(*entry));
   if (entry)
      *entry = *resource;
   pthread_rwlock_unlock(&device->objects_lock);
}

void
resource_remove(struct device *device, enum table table, uint64_t id)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   id_map_remove(&device->tables[table], id);
   pthread_rwlock_unlock(&device->objects_lock);
}

void
resource_set_name(struct device *device, enum table table, uint64_t id,
                  const char *name)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct resource *entry = find(device, table, id);
   if (entry)
      snprintf(entry->name, sizeof(entry->name), "%s", name);
   pthread_rwlock_unlock(&device->objects_lock);
}

struct resource
resource_get(struct device *device, enum table table, uint64_t id)
{
   static const struct resource unknown;
   pthread_rwlock_rdlock(&device->objects_lock);
   const struct resource *entry = find(device, table, id);
   const struct resource copy = entry ? *entry : unknown;
   pthread_rwlock_unlock(&device->objects_lock);
   return copy;
}

void
resources_bind_buffer(struct device *device, VkBuffer buffer,
                      VkDeviceMemory memory)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct resource *bound = find(device, TABLE_BUFFERS, HANDLE_ID(buffer));
   struct resource *holder = find(device, TABLE_MEMORY, HANDLE_ID(memory));
   if (bound && holder) {
      bound->parent = HANDLE_ID(memory);
      holder->memory.usage |= bound->usage;
   }
   pthread_rwlock_unlock(&device->objects_lock);
}

void
resources_note_mapping(struct device *device, VkDeviceMemory memory)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct resource *entry = find(device, TABLE_MEMORY, HANDLE_ID(memory));
   if (entry)
      entry->memory.was_mapped = true;
   pthread_rwlock_unlock(&device->objects_lock);
}

/* Vulkan does not say whether a copy is an upload or a readback. These bits are
 * evidence that a buffer is the host's end of the copy. Stronger evidence has a
 * higher bit. The bits are computed for both the source and the destination,
 * and the one with the larger value is taken to be the host's end. On an
 * integrated GPU all memory is alike and visible to the host, so the buffer's
 * usage and mapping decide.
 */
enum host_sign {
   IS_VISIBLE = 1,
   IS_ONLY_COPIED = 2,
   WAS_MAPPED = 4,
   IS_SYSTEM_MEMORY = 8,
};

static unsigned
host_signs(const struct device *device, VkBuffer handle)
{
   const VkBufferUsageFlags copying =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
   const struct resource *buffer =
      find(device, TABLE_BUFFERS, HANDLE_ID(handle));
   const struct resource *holder =
      buffer ? find(device, TABLE_MEMORY, buffer->parent) : NULL;
   const VkMemoryPropertyFlags flags = holder ? holder->memory.flags : 0;
   if (!(flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
      return 0;
   return IS_VISIBLE | (buffer->usage & ~copying ? 0 : IS_ONLY_COPIED) |
          (holder->memory.was_mapped ? WAS_MAPPED : 0) |
          (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT ? 0 : IS_SYSTEM_MEMORY);
}

enum spool_direction
resources_direction(struct device *device, VkBuffer source,
                    VkBuffer destination)
{
   pthread_rwlock_rdlock(&device->objects_lock);
   const unsigned from = host_signs(device, source);
   const unsigned to = host_signs(device, destination);
   pthread_rwlock_unlock(&device->objects_lock);

   if (to > from)
      return SPOOL_FROM_DEVICE;
   return from > to || from & WAS_MAPPED ? SPOOL_TO_DEVICE : SPOOL_ON_DEVICE;
}

struct texel_block {
   uint8_t extent[3];

   /* The size of one texel block in each plane. For a depth format, it is that
    * of the depth aspect.
    */
   uint8_t size_B[3];
};

static struct texel_block
block_of(VkFormat format)
{
   /* NOLINTBEGIN(bugprone-branch-clone) */
   switch (format) {
#include "vk_format_sizes.inc"
   default:
      return (struct texel_block){{1, 1, 1}, {0}};
   }
   /* NOLINTEND(bugprone-branch-clone) */
}

static uint64_t
blocks_in(uint64_t texels, uint8_t block_texels)
{
   return (texels + block_texels - 1) / block_texels;
}

uint64_t
resources_region_B(struct device *device, VkImage image,
                   const VkImageSubresourceLayers *part, VkExtent3D extent)
{
   const struct resource entry =
      resource_get(device, TABLE_IMAGES, HANDLE_ID(image));
   const struct texel_block block = block_of(entry.image.format);
   const VkImageAspectFlags aspects = part->aspectMask;

   const unsigned plane = aspects & VK_IMAGE_ASPECT_PLANE_2_BIT   ? 2
                          : aspects & VK_IMAGE_ASPECT_PLANE_1_BIT ? 1
                                                                  : 0;
   const uint64_t block_B =
      (aspects & ~VK_IMAGE_ASPECT_STENCIL_BIT ? block.size_B[plane] : 0) +
      (aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : 0);
   const uint32_t layer_count =
      part->layerCount == VK_REMAINING_ARRAY_LAYERS
         ? entry.image.layer_count - part->baseArrayLayer
         : part->layerCount;
   return block_B * layer_count * blocks_in(extent.width, block.extent[0]) *
          blocks_in(extent.height, block.extent[1]) *
          blocks_in(extent.depth, block.extent[2]);
}

struct target
resources_target(struct device *device, VkRenderPass pass,
                 VkFramebuffer framebuffer, VkImageView view)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   const struct resource *holder =
      find(device, TABLE_FRAMEBUFFERS, HANDLE_ID(framebuffer));
   const struct resource *first_view =
      find(device, TABLE_IMAGE_VIEWS,
           holder && !view ? holder->parent : HANDLE_ID(view));
   struct resource *image =
      first_view ? find(device, TABLE_IMAGES, first_view->parent) : NULL;

   struct target target = {0};
   const bool is_window = image && image->parent;
   if (image && !is_window) {
      if (!image->image.target_number)
         image->image.target_number = ++device->target_count;
      target.number = image->image.target_number;
   }

   /* All images of a swapchain are reported as one render target. So for those,
    * only the render pass's name is used, and not the names of their separate
    * framebuffers, views and images.
    */
   const struct resource *const named[] = {
      find(device, TABLE_RENDER_PASSES, HANDLE_ID(pass)), holder, first_view,
      image};
   for (unsigned i = 0; i < (is_window ? 1 : 4) && !target.name[0]; i++) {
      if (named[i])
         snprintf(target.name, sizeof(target.name), "%s", named[i]->name);
   }
   pthread_rwlock_unlock(&device->objects_lock);
   return target;
}
