/* SPDX-License-Identifier: MIT */

/* The hooks that track buffers, memory, images, render passes and similar
 * objects, and the debug names that the program gives to objects.
 */

#include <stdio.h>

#include "capture/frame_clock.h"
#include "capture/mapped_copy.h"
#include "capture/workers.h"
#include "layers/vk/state/chain.h"
#include "layers/vk/state/queue.h"
#include "layers/vk/state/resources.h"
#include "layers/vk/state/shader_objects.h"
#include "hook.h"

#define ADD(table, handle, ...)                                                \
   resource_add(owner, table, HANDLE_ID(handle),                               \
                &(struct resource){__VA_ARGS__})
#define REMOVE_HOOK(command, table, handle)                                    \
   BEFORE_HOOK(command, resource_remove(owner, table, HANDLE_ID(handle)))

static void
add_framebuffer(struct device *owner, VkFramebuffer handle,
                const VkFramebufferCreateInfo *info)
{
   const bool has_views = info->attachmentCount &&
                          !(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT);
   ADD(TABLE_FRAMEBUFFERS, handle,
       .parent = has_views ? HANDLE_ID(info->pAttachments[0]) : 0);
}

/* Registers a render pass with `count` subpasses. `view_masks` points to the
 * first one's view mask, and each further mask is stride_B bytes later.
 */
static void
add_render_pass(struct device *device, VkRenderPass handle, uint32_t count,
                const uint32_t *view_masks, size_t stride_B)
{
   struct resource pass = {.view_counts = {0}};
   for (uint32_t i = 0; i < count && i < MAX_VIEW_SUBPASSES; i++)
      pass.view_counts[i] = __builtin_popcount(
         *(const uint32_t *)((const char *)view_masks + i * stride_B));
   resource_add(device, TABLE_RENDER_PASSES, HANDLE_ID(handle), &pass);
}

static void
add_old_render_pass(struct device *device, VkRenderPass handle,
                    const VkRenderPassCreateInfo *info)
{
   const VkRenderPassMultiviewCreateInfo *views = chain_find(
      info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
   add_render_pass(device, handle, views ? views->subpassCount : 0,
                   views ? views->pViewMasks : NULL, sizeof(uint32_t));
}

static void
add_swapchain_images(struct device *owner, VkSwapchainKHR handle,
                     uint32_t count, const VkImage *images)
{
   const struct resource swapchain =
      resource_get(owner, TABLE_SWAPCHAINS, HANDLE_ID(handle));
   for (uint32_t i = 0; images && i < count; i++)
      ADD(TABLE_IMAGES, images[i], .parent = HANDLE_ID(handle),
          .image = swapchain.image);
}

static void
bind_buffers(struct device *device, uint32_t count,
             const VkBindBufferMemoryInfo *infos)
{
   for (uint32_t i = 0; i < count; i++)
      resources_bind_buffer(device, infos[i].buffer, infos[i].memory);
}

static void
begin_allocation(void)
{
   workers_leave_program();
   workers_begin_call();
}

/* Accounts for the time of vkAllocateMemory(), and registers the new memory.
 * `memory` is NULL if the call has failed.
 */
static void
end_allocation(struct device *owner, const char *call,
               const VkMemoryAllocateInfo *info, const VkDeviceMemory *memory)
{
   const struct lap lap = thread_time_lap();
   workers_end_call(&(struct timed_call){.name = call,
                                         .activity = SPOOL_IN_ALLOCATE,
                                         .number = SPOOL_NO_CALL_NUMBER,
                                         .size_B = info->allocationSize},
                    &lap);
   if (memory)
      ADD(TABLE_MEMORY, *memory,
          .memory = {
             .flags =
                owner->memory.memoryTypes[info->memoryTypeIndex].propertyFlags,
             .size_B = info->allocationSize});
}

/* clang-format off */
RESULT_HOOK(vkAllocateMemory, begin_allocation(),
            end_allocation(owner, call, pAllocateInfo, result == VK_SUCCESS ? pMemory : NULL))
SUCCESS_HOOK(vkCreateBuffer, ADD(TABLE_BUFFERS, *pBuffer, .usage = pCreateInfo->usage))
SUCCESS_HOOK(vkBindBufferMemory, resources_bind_buffer(owner, buffer, memory))
SUCCESS_HOOK(vkBindBufferMemory2, bind_buffers(owner, bindInfoCount, pBindInfos))
SUCCESS_HOOK(vkCreateImage, ADD(TABLE_IMAGES, *pImage, .image = {
   .format = pCreateInfo->format, .layer_count = pCreateInfo->arrayLayers}))
SUCCESS_HOOK(vkCreateImageView, ADD(TABLE_IMAGE_VIEWS, *pView, .parent = HANDLE_ID(pCreateInfo->image)))
SUCCESS_HOOK(vkCreateFramebuffer, add_framebuffer(owner, *pFramebuffer, pCreateInfo))
SUCCESS_HOOK(vkCreateRenderPass, add_old_render_pass(owner, *pRenderPass, pCreateInfo))
SUCCESS_HOOK(vkCreateRenderPass2, add_render_pass(owner, *pRenderPass, pCreateInfo->subpassCount,
   &pCreateInfo->pSubpasses->viewMask, sizeof(VkSubpassDescription2)))
SUCCESS_HOOK(vkCreateQueryPool, ADD(TABLE_QUERY_POOLS, *pQueryPool, .query_type = pCreateInfo->queryType))
SUCCESS_HOOK(vkCreateSwapchainKHR, ADD(TABLE_SWAPCHAINS, *pSwapchain,
   .parent = HANDLE_ID(pCreateInfo->surface),
   .image = {.format = pCreateInfo->imageFormat, .layer_count = pCreateInfo->imageArrayLayers}))
SUCCESS_HOOK(vkGetSwapchainImagesKHR,
   add_swapchain_images(owner, swapchain, *pSwapchainImageCount, pSwapchainImages))

REMOVE_HOOK(vkFreeMemory, TABLE_MEMORY, memory)
REMOVE_HOOK(vkDestroyBuffer, TABLE_BUFFERS, buffer)
REMOVE_HOOK(vkDestroyImage, TABLE_IMAGES, image)
REMOVE_HOOK(vkDestroyImageView, TABLE_IMAGE_VIEWS, imageView)
REMOVE_HOOK(vkDestroyFramebuffer, TABLE_FRAMEBUFFERS, framebuffer)
REMOVE_HOOK(vkDestroyRenderPass, TABLE_RENDER_PASSES, renderPass)
REMOVE_HOOK(vkDestroyQueryPool, TABLE_QUERY_POOLS, queryPool)
REMOVE_HOOK(vkDestroySwapchainKHR, TABLE_SWAPCHAINS, swapchain)
/* clang-format on */

/* The staging memory that this thread mapped most recently, which is memory
 * that the program uses only to copy data to or from the GPU. The time until it
 * is unmapped is reported as time spent on an upload or a readback.
 */
static _Thread_local struct {
   VkDeviceMemory memory;
   uint64_t frame_start_ns;
   enum spool_activity activity;
   struct mapped_copy copy;
} mapping;

/* Call this when the program has mapped memory. If the memory's buffers can
 * only be the source of GPU copies, the time until it is unmapped will count as
 * an upload, and if they can only be the destination, as a readback. Other
 * memory is not timed, since nothing shows whether the program reads or writes
 * it.
 */
static void
begin_mapping(struct device *device, VkDeviceMemory handle, VkDeviceSize size_B)
{
   resources_note_mapping(device, handle);
   const struct resource known =
      resource_get(device, TABLE_MEMORY, HANDLE_ID(handle));
   const VkBufferUsageFlags usage = known.memory.usage;
   if (usage != VK_BUFFER_USAGE_TRANSFER_SRC_BIT &&
       usage != VK_BUFFER_USAGE_TRANSFER_DST_BIT)
      return;

   workers_leave_program();
   mapping.memory = handle;
   mapping.frame_start_ns = frame_clock_start_ns();
   mapping.activity = usage == VK_BUFFER_USAGE_TRANSFER_SRC_BIT
                         ? SPOOL_IN_UPLOAD
                         : SPOOL_IN_READBACK;
   mapping.copy =
      mapped_copy_begin(size_B == VK_WHOLE_SIZE ? known.memory.size_B : size_B);
}

/* Counts the time for which a staging buffer was mapped as an upload or a
 * readback. No size is added here, because the command that copies the buffer
 * on the GPU counts the same bytes.
 */
static void
end_mapping(VkDeviceMemory handle)
{
   if (mapping.memory != handle)
      return;
   mapping.memory = VK_NULL_HANDLE;
   workers_leave_program();
   const uint64_t copy_ns = mapping.frame_start_ns == frame_clock_start_ns()
                               ? mapped_copy_end(&mapping.copy)
                               : 0;
   if (copy_ns)
      culprits_charge(&(struct timed_call){.name = "vkMapMemory",
                                           .activity = mapping.activity,
                                           .number = SPOOL_NO_CALL_NUMBER},
                      copy_ns);
}

SUCCESS_HOOK(vkMapMemory, begin_mapping(owner, memory, size))
BEFORE_HOOK(vkUnmapMemory, end_mapping(memory))

static void
name_pipeline(struct device *device, enum table table, uint64_t handle,
              const char *name)
{
   struct pipeline *pipeline = pipelines_find(device, table, handle);
   if (pipeline) {
      queues_lock();
      text_replace(&pipeline->label, text_new(name));
      queues_unlock();
   }
   pipeline_unref(pipeline);
}

static void
name_queue(struct device *device, uint64_t handle, const char *name)
{
   queues_lock();
   for (struct queue *queue = device->queues; queue; queue = queue->next) {
      if ((uintptr_t)queue->handle == handle)
         snprintf(queue->name, sizeof(queue->name), "%s", name);
   }
   queues_unlock();
}

/* Stores an object's debug name. `type` may also be a
 * VkDebugReportObjectTypeEXT from VK_EXT_debug_marker, which has the same
 * numbers for the types handled here.
 */
static void
set_name(struct device *device, VkObjectType type, uint64_t handle,
         const char *name)
{
   name = name ? name : "";
   switch ((uint32_t)type) {
   case VK_OBJECT_TYPE_PIPELINE:
      return name_pipeline(device, TABLE_PIPELINES, handle, name);
   case SHADER_OBJECT_TYPE:
      return name_pipeline(device, TABLE_SHADER_OBJECTS, handle, name);
   case VK_OBJECT_TYPE_QUEUE:
      return name_queue(device, handle, name);
   case VK_OBJECT_TYPE_IMAGE:
      return resource_set_name(device, TABLE_IMAGES, handle, name);
   case VK_OBJECT_TYPE_IMAGE_VIEW:
      return resource_set_name(device, TABLE_IMAGE_VIEWS, handle, name);
   case VK_OBJECT_TYPE_FRAMEBUFFER:
      return resource_set_name(device, TABLE_FRAMEBUFFERS, handle, name);
   case VK_OBJECT_TYPE_RENDER_PASS:
      return resource_set_name(device, TABLE_RENDER_PASSES, handle, name);
   default:
      return;
   }
}

BEFORE_HOOK(vkSetDebugUtilsObjectNameEXT,
            set_name(owner, pNameInfo->objectType, pNameInfo->objectHandle,
                     pNameInfo->pObjectName))
BEFORE_HOOK(vkDebugMarkerSetObjectNameEXT,
            set_name(owner, (VkObjectType)pNameInfo->objectType,
                     pNameInfo->object, pNameInfo->pObjectName))
