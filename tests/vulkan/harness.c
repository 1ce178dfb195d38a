/* SPDX-License-Identifier: MIT */

#include "harness.h"

#include <inttypes.h>
#include <stddef.h>

#include "fill.comp.h"
#include "long.frag.h"
#include "shade.frag.h"
#include "triangle.vert.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Constant, so that a layer which wrote to them would crash. */
static const VkPhysicalDeviceVulkan13Features features_1_3 = {
   .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
   .dynamicRendering = true,
   .synchronization2 = true,
};
static const VkPhysicalDeviceVulkan12Features features_1_2 = {
   .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
   .pNext = (void *)&features_1_3,
   .timelineSemaphore = true,
};
static const VkPhysicalDeviceVulkan11Features features_1_1 = {
   .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
   .pNext = (void *)&features_1_2,
   .multiview = true,
};
static const VkPhysicalDeviceFeatures2 features[2] = {
   {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, (void *)&features_1_1},
   {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
    (void *)&features_1_1,
    {.pipelineStatisticsQuery = true}},
};

/* No version of Vulkan has given this number to a structure. */
static const VkBaseInStructure unknown_structure = {1999999000,
                                                    (void *)&features[0]};

static void
open_instance(struct gpu *gpu, unsigned options)
{
   const char *const extensions[] = {"VK_EXT_debug_utils", "VK_KHR_surface",
                                     "VK_KHR_xcb_surface"};
   CHECK(vkCreateInstance(
      INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
           .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                    .apiVersion = VK_API_VERSION_1_3),
           .enabledExtensionCount = options & WITH_WINDOW ? 3 : 1,
           .ppEnabledExtensionNames = extensions),
      NULL, &gpu->instance));
   CHECK(vkEnumeratePhysicalDevices(gpu->instance, &(uint32_t){1},
                                    &gpu->physical));
   vkGetPhysicalDeviceProperties(gpu->physical, &gpu->properties);
}

static void
open_device(struct gpu *gpu, unsigned options)
{
   static const float priorities[] = {1, 1};
   VkQueueFamilyProperties families[MAX_QUEUES / 2];
   VkDeviceQueueCreateInfo queues[COUNT(families)];
   uint32_t count = options & WITH_ALL_QUEUES ? 3 : 1;
   vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, families);
   for (uint32_t i = 0; i < count; i++)
      queues[i] = *INFO(
         VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO,
         .queueFamilyIndex = i, .pQueuePriorities = priorities,
         .queueCount =
            options & WITH_ALL_QUEUES && families[i].queueCount > 1 ? 2 : 1);

   CHECK(vkCreateDevice(
      gpu->physical,
      INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
           .pNext = options & WITH_UNKNOWN_STRUCTURE
                       ? (const void *)&unknown_structure
                       : &features[(options & WITH_STATISTICS) != 0],
           .queueCreateInfoCount = count, .pQueueCreateInfos = queues,
           .enabledExtensionCount = (options & WITH_WINDOW) != 0,
           .ppEnabledExtensionNames = (const char *[]){"VK_KHR_swapchain"}),
      NULL, &gpu->device));

   for (uint32_t family = 0; family < count; family++) {
      for (uint32_t i = 0; i < queues[family].queueCount; i++) {
         struct queue *queue = &gpu->queues[gpu->queue_count++];
         queue->family = family;
         queue->flags = families[family].queueFlags;
         vkGetDeviceQueue(gpu->device, family, i, &queue->handle);
         CHECK(vkCreateCommandPool(
            gpu->device,
            INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                 .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                 .queueFamilyIndex = family),
            NULL, &queue->pool));
      }
   }
}

static VkDeviceMemory
allocate(const struct gpu *gpu, const VkMemoryRequirements *needs,
         bool is_host_visible)
{
   const VkMemoryPropertyFlags wanted =
      is_host_visible ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                      : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
   VkPhysicalDeviceMemoryProperties memory;
   vkGetPhysicalDeviceMemoryProperties(gpu->physical, &memory);
   uint32_t type = 0;
   while (!(needs->memoryTypeBits & 1u << type) ||
          (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
      type++;

   VkDeviceMemory handle;
   CHECK(vkAllocateMemory(gpu->device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs->size,
                               .memoryTypeIndex = type),
                          NULL, &handle));
   return handle;
}

struct buffer
gpu_buffer(struct gpu *gpu, VkDeviceSize size_B, VkBufferUsageFlags usage,
           bool is_host_visible)
{
   struct buffer *buffer = &gpu->buffers[gpu->buffer_count++];
   CHECK(vkCreateBuffer(gpu->device,
                        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO,
                             .size = size_B, .usage = usage),
                        NULL, &buffer->handle));
   VkMemoryRequirements needs;
   vkGetBufferMemoryRequirements(gpu->device, buffer->handle, &needs);
   buffer->memory = allocate(gpu, &needs, is_host_visible);
   CHECK(vkBindBufferMemory(gpu->device, buffer->handle, buffer->memory, 0));
   return *buffer;
}

static void
make_pass(struct gpu *gpu, uint32_t view_count)
{
   const unsigned i = view_count - 1;
   CHECK(vkCreateImageView(
      gpu->device,
      INFO(
         VkImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = gpu->image,
         .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = TARGET_FORMAT,
         .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, view_count}),
      NULL, &gpu->views[i]));

   const VkAttachmentDescription attachment = {
      .format = TARGET_FORMAT,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
      .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
      .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
   };
   const VkSubpassDescription subpass = {
      .colorAttachmentCount = 1,
      .pColorAttachments = &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL},
   };
   const VkRenderPassMultiviewCreateInfo *views =
      INFO(VkRenderPassMultiviewCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO,
           .subpassCount = 1, .pViewMasks = &(uint32_t){3});
   CHECK(
      vkCreateRenderPass(gpu->device,
                         INFO(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO,
                              .pNext = i ? views : NULL, .attachmentCount = 1,
                              .pAttachments = &attachment, .subpassCount = 1,
                              .pSubpasses = &subpass),
                         NULL, &gpu->passes[i]));
   CHECK(vkCreateFramebuffer(
      gpu->device,
      INFO(VkFramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO,
           .renderPass = gpu->passes[i], .attachmentCount = 1,
           .pAttachments = &gpu->views[i], .width = gpu->size,
           .height = gpu->size, .layers = 1),
      NULL, &gpu->framebuffers[i]));
}

static void
make_target(struct gpu *gpu)
{
   CHECK(vkCreateImage(
      gpu->device,
      INFO(VkImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
           .format = TARGET_FORMAT, .extent = {gpu->size, gpu->size, 1},
           .mipLevels = 1, .arrayLayers = 2, .samples = VK_SAMPLE_COUNT_1_BIT,
           .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                    VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                    VK_IMAGE_USAGE_TRANSFER_DST_BIT),
      NULL, &gpu->image));
   VkMemoryRequirements needs;
   vkGetImageMemoryRequirements(gpu->device, gpu->image, &needs);
   gpu->image_memory = allocate(gpu, &needs, false);
   CHECK(vkBindImageMemory(gpu->device, gpu->image, gpu->image_memory, 0));
   gpu_name(gpu, VK_OBJECT_TYPE_IMAGE, (uint64_t)gpu->image, "target");
   make_pass(gpu, 1);
   make_pass(gpu, 2);

   /* A fence, since vkQueueWaitIdle() would look like the end of a frame. */
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   vkCmdPipelineBarrier(
      commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
      INFO(VkImageMemoryBarrier, IMAGE_MEMORY_BARRIER,
           .dstAccessMask =
              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
           .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = gpu->image,
           .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2}));
   CHECK(vkEndCommandBuffer(commands));
   VkFence fence = gpu_fence(gpu);
   gpu_submit(gpu->queues, 1, &commands, fence);
   gpu_wait(gpu, fence);
}

static void
make_layout(struct gpu *gpu)
{
   const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
   CHECK(vkCreateDescriptorSetLayout(
      gpu->device,
      INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
           .bindingCount = 1,
           .pBindings =
              &(VkDescriptorSetLayoutBinding){0, type, 1,
                                              VK_SHADER_STAGE_COMPUTE_BIT}),
      NULL, &gpu->set_layout));
   CHECK(vkCreatePipelineLayout(
      gpu->device,
      INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
           .setLayoutCount = 1, .pSetLayouts = &gpu->set_layout,
           .pushConstantRangeCount = 1,
           .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0,
                                                         sizeof(struct load)}),
      NULL, &gpu->layout));
   CHECK(vkCreateDescriptorPool(
      gpu->device,
      INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
           .maxSets = 1, .poolSizeCount = 1,
           .pPoolSizes = &(VkDescriptorPoolSize){type, 1}),
      NULL, &gpu->set_pool));
   CHECK(vkAllocateDescriptorSets(
      gpu->device,
      INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
           .descriptorPool = gpu->set_pool, .descriptorSetCount = 1,
           .pSetLayouts = &gpu->set_layout),
      &gpu->set));

   const struct buffer values =
      gpu_buffer(gpu, 256, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, false);
   vkUpdateDescriptorSets(
      gpu->device, 1,
      INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = gpu->set,
           .descriptorCount = 1, .descriptorType = type,
           .pBufferInfo = &(VkDescriptorBufferInfo){values.handle, 0, 256}),
      0, NULL);
}

void
gpu_open(struct gpu *gpu, uint32_t size, unsigned options)
{
   *gpu = (struct gpu){.size = size};
   open_instance(gpu, options);
   open_device(gpu, options);
   make_target(gpu);
   make_layout(gpu);
   if (options & WITH_WINDOW)
      window_open(gpu);
}

void
gpu_close(struct gpu *gpu)
{
   VkDevice device = gpu->device;
   vkDeviceWaitIdle(device);
   if (gpu->window)
      window_close(gpu);
   for (unsigned i = 0; i < gpu->pipeline_count; i++)
      vkDestroyPipeline(device, gpu->pipelines[i], NULL);
   for (unsigned i = 0; i < gpu->fence_count; i++)
      vkDestroyFence(device, gpu->fences[i], NULL);
   for (unsigned i = 0; i < gpu->semaphore_count; i++)
      vkDestroySemaphore(device, gpu->semaphores[i], NULL);
   for (unsigned i = 0; i < gpu->queue_count; i++)
      vkDestroyCommandPool(device, gpu->queues[i].pool, NULL);
   for (unsigned i = 0; i < gpu->buffer_count; i++) {
      vkDestroyBuffer(device, gpu->buffers[i].handle, NULL);
      vkFreeMemory(device, gpu->buffers[i].memory, NULL);
   }
   for (unsigned i = 0; i < 2; i++) {
      vkDestroyFramebuffer(device, gpu->framebuffers[i], NULL);
      vkDestroyRenderPass(device, gpu->passes[i], NULL);
      vkDestroyImageView(device, gpu->views[i], NULL);
   }
   vkDestroyImage(device, gpu->image, NULL);
   vkFreeMemory(device, gpu->image_memory, NULL);
   vkDestroyDescriptorPool(device, gpu->set_pool, NULL);
   vkDestroyPipelineLayout(device, gpu->layout, NULL);
   vkDestroyDescriptorSetLayout(device, gpu->set_layout, NULL);
   vkDestroyDevice(device, NULL);
   vkDestroyInstance(gpu->instance, NULL);
}

void
gpu_name(const struct gpu *gpu, VkObjectType type, uint64_t handle,
         const char *name)
{
   if (name)
      CHECK(GPU_FUNCTION(gpu, vkSetDebugUtilsObjectNameEXT)(
         gpu->device, INFO(VkDebugUtilsObjectNameInfoEXT,
                           DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = type,
                           .objectHandle = handle, .pObjectName = name)));
}

VkFence
gpu_fence(struct gpu *gpu)
{
   VkFence *fence = &gpu->fences[gpu->fence_count++];
   CHECK(vkCreateFence(gpu->device, INFO(VkFenceCreateInfo, FENCE_CREATE_INFO),
                       NULL, fence));
   return *fence;
}

VkSemaphore
gpu_semaphore(struct gpu *gpu, VkSemaphoreType type)
{
   VkSemaphore *semaphore = &gpu->semaphores[gpu->semaphore_count++];
   CHECK(vkCreateSemaphore(
      gpu->device,
      INFO(VkSemaphoreCreateInfo, SEMAPHORE_CREATE_INFO,
           .pNext = INFO(VkSemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO,
                         .semaphoreType = type)),
      NULL, semaphore));
   return *semaphore;
}

static VkPipelineShaderStageCreateInfo
make_stage(const struct gpu *gpu, VkShaderStageFlagBits stage,
           const uint32_t *code, size_t size_B,
           const VkSpecializationInfo *constants)
{
   VkShaderModule module;
   CHECK(vkCreateShaderModule(gpu->device,
                              INFO(VkShaderModuleCreateInfo,
                                   SHADER_MODULE_CREATE_INFO,
                                   .codeSize = size_B, .pCode = code),
                              NULL, &module));
   return *INFO(VkPipelineShaderStageCreateInfo,
                PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                .module = module, .pName = "main",
                .pSpecializationInfo = constants);
}

VkPipeline
gpu_pipeline(struct gpu *gpu, struct pipeline_options options)
{
   const VkSpecializationInfo variant = {
      1, &(VkSpecializationMapEntry){0, 0, 4}, 4, &options.variant};
   const VkPipelineShaderStageCreateInfo stages[] = {
      make_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, triangle_vert,
                 sizeof(triangle_vert), &variant),
      make_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT,
                 options.is_long ? long_frag : shade_frag,
                 options.is_long ? sizeof(long_frag) : sizeof(shade_frag),
                 &variant),
   };
   const VkPipelineRenderingCreateInfo *rendering =
      INFO(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
           .viewMask = options.has_two_views ? 3 : 0, .colorAttachmentCount = 1,
           .pColorAttachmentFormats = &(VkFormat){TARGET_FORMAT});
   const float size = (float)gpu->size;

   const VkGraphicsPipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = options.is_dynamic ? rendering : NULL,
      .stageCount = 2,
      .pStages = stages,
      .pVertexInputState = INFO(VkPipelineVertexInputStateCreateInfo,
                                PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
      .pInputAssemblyState = INFO(
         VkPipelineInputAssemblyStateCreateInfo,
         PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
         .topology = options.is_strip ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                      : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
      .pViewportState = INFO(
         VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
         .viewportCount = 1,
         .pViewports = &(VkViewport){0, 0, size, size, 0, 1}, .scissorCount = 1,
         .pScissors = &(VkRect2D){.extent = {gpu->size, gpu->size}}),
      .pRasterizationState =
         INFO(VkPipelineRasterizationStateCreateInfo,
              PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1),
      .pMultisampleState = INFO(VkPipelineMultisampleStateCreateInfo,
                                PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
      .pColorBlendState =
         INFO(VkPipelineColorBlendStateCreateInfo,
              PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
              .pAttachments =
                 &(VkPipelineColorBlendAttachmentState){
                    true, VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE,
                    .colorWriteMask = 15}),
      .layout = gpu->layout,
      .renderPass = options.is_dynamic ? VK_NULL_HANDLE
                                       : gpu->passes[options.has_two_views],
   };
   VkPipeline *pipeline = &gpu->pipelines[gpu->pipeline_count++];
   CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL,
                                   pipeline));
   for (unsigned i = 0; i < COUNT(stages); i++)
      vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
   gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)*pipeline, options.name);
   return *pipeline;
}

VkPipeline
gpu_compute_pipeline(struct gpu *gpu, const char *name)
{
   const VkSpecializationInfo height = {1, &(VkSpecializationMapEntry){1, 0, 4},
                                        4, &(uint32_t){2}};
   const VkComputePipelineCreateInfo *info =
      INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
           .stage = make_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, fill_comp,
                               sizeof(fill_comp), &height),
           .layout = gpu->layout);
   VkPipeline *pipeline = &gpu->pipelines[gpu->pipeline_count++];
   CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, info, NULL,
                                  pipeline));
   vkDestroyShaderModule(gpu->device, info->stage.module, NULL);
   gpu_name(gpu, VK_OBJECT_TYPE_PIPELINE, (uint64_t)*pipeline, name);
   return *pipeline;
}

uint64_t
gpu_shader_object(const struct gpu *gpu, VkShaderStageFlagBits stage,
                  uint32_t constant, const char *name)
{
   const bool is_compute = stage == VK_SHADER_STAGE_COMPUTE_BIT;
   const bool is_vertex = stage == VK_SHADER_STAGE_VERTEX_BIT;

   /* VkShaderCreateInfoEXT, which Debian 12's headers lack. */
   const struct {
      VkBaseInStructure base;
      uint32_t flags, stage, next_stage, code_type;
      size_t size_B;
      const void *code, *entry_point;
      struct {
         uint32_t count;
         const void *items;
      } layouts, ranges;
      const VkSpecializationInfo *constants;
   } info = {
      .base.sType = 1000482002,
      .stage = stage,
      .code_type = 1,
      .size_B = is_compute  ? sizeof(fill_comp)
                : is_vertex ? sizeof(triangle_vert)
                            : sizeof(shade_frag),
      .code = is_compute  ? fill_comp
              : is_vertex ? triangle_vert
                          : shade_frag,
      .entry_point = "main",
      .constants =
         &(VkSpecializationInfo){
            1, &(VkSpecializationMapEntry){is_compute, 0, 4}, 4, &constant},
   };
   uint64_t shader;
   CHECK(((VkResult(*)(VkDevice, uint32_t, const void *, const void *,
                       uint64_t *))vkGetDeviceProcAddr(gpu->device,
                                                       "vkCreateShadersEXT"))(
      gpu->device, 1, &info, NULL, &shader));
   gpu_name(gpu, 1000482000, shader, name);
   return shader;
}

VkCommandBuffer
gpu_record(const struct gpu *gpu, const struct queue *queue,
           VkCommandBufferUsageFlags usage,
           const VkCommandBufferInheritanceInfo *inherited)
{
   VkCommandBuffer commands;
   CHECK(vkAllocateCommandBuffers(
      gpu->device,
      INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
           .commandPool = queue->pool, .commandBufferCount = 1,
           .level = inherited ? VK_COMMAND_BUFFER_LEVEL_SECONDARY
                              : VK_COMMAND_BUFFER_LEVEL_PRIMARY),
      &commands));
   CHECK(vkBeginCommandBuffer(
      commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                     .flags = usage, .pInheritanceInfo = inherited)));
   return commands;
}

void
gpu_submit(const struct queue *queue, uint32_t count,
           const VkCommandBuffer *commands, VkFence fence)
{
   CHECK(
      vkQueueSubmit(queue->handle, 1,
                    INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = count,
                         .pCommandBuffers = commands),
                    fence));
}

void
gpu_wait(const struct gpu *gpu, VkFence fence)
{
   CHECK(vkWaitForFences(gpu->device, 1, &fence, true, UINT64_MAX));
   CHECK(vkResetFences(gpu->device, 1, &fence));
}

void
gpu_run(const struct gpu *gpu, VkCommandBuffer commands)
{
   CHECK(vkEndCommandBuffer(commands));
   gpu_submit(gpu->queues, 1, &commands, VK_NULL_HANDLE);
   CHECK(vkQueueWaitIdle(gpu->queues->handle));
}

void
gpu_print_picture(struct gpu *gpu)
{
   const size_t size_B = (size_t)gpu->size * gpu->size * 4;
   const struct buffer copy =
      gpu_buffer(gpu, size_B, VK_BUFFER_USAGE_TRANSFER_DST_BIT, true);
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_barrier(commands);
   vkCmdCopyImageToBuffer(
      commands, gpu->image, VK_IMAGE_LAYOUT_GENERAL, copy.handle, 1,
      &(VkBufferImageCopy){
         .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
         .imageExtent = {gpu->size, gpu->size, 1}});
   gpu_run(gpu, commands);

   const uint8_t *bytes;
   CHECK(vkMapMemory(gpu->device, copy.memory, 0, size_B, 0, (void **)&bytes));
   uint32_t sum = 0;
   for (size_t i = 0; i < size_B; i++)
      sum = sum * 31 + bytes[i];
   vkUnmapMemory(gpu->device, copy.memory);
   printf("picture %08" PRIx32 "\n", sum);
}

void
cmd_barrier(VkCommandBuffer commands)
{
   vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                        INFO(VkMemoryBarrier, MEMORY_BARRIER,
                             .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                              VK_ACCESS_MEMORY_WRITE_BIT),
                        0, NULL, 0, NULL);
}

void
cmd_begin_pass(const struct gpu *gpu, VkCommandBuffer commands,
               bool has_two_views, VkSubpassContents contents)
{
   cmd_barrier(commands);
   vkCmdBeginRenderPass(commands,
                        INFO(VkRenderPassBeginInfo, RENDER_PASS_BEGIN_INFO,
                             .renderPass = gpu->passes[has_two_views],
                             .framebuffer = gpu->framebuffers[has_two_views],
                             .renderArea.extent = {gpu->size, gpu->size},
                             .clearValueCount = 1,
                             .pClearValues = &(VkClearValue){0}),
                        contents);
}

void
cmd_begin_rendering(const struct gpu *gpu, VkCommandBuffer commands,
                    VkRenderingFlags flags, uint32_t view_mask)
{
   if (!(flags & VK_RENDERING_RESUMING_BIT))
      cmd_barrier(commands);
   vkCmdBeginRendering(
      commands,
      INFO(VkRenderingInfo, RENDERING_INFO, .flags = flags,
           .renderArea.extent = {gpu->size, gpu->size}, .layerCount = 1,
           .viewMask = view_mask, .colorAttachmentCount = 1,
           .pColorAttachments =
              INFO(VkRenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                   .imageView = gpu->views[view_mask != 0],
                   .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                   .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR)));
}

void
cmd_load(const struct gpu *gpu, VkCommandBuffer commands, struct load load)
{
   vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_ALL, 0,
                      sizeof(load), &load);
}

void
cmd_draw(const struct gpu *gpu, VkCommandBuffer commands, VkPipeline pipeline,
         uint32_t vertices, struct load load)
{
   vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
   cmd_load(gpu, commands, load);
   vkCmdDraw(commands, vertices, 1, 0, 0);
}

void
cmd_dispatch(const struct gpu *gpu, VkCommandBuffer commands,
             VkPipeline pipeline, uint32_t groups, uint32_t loops)
{
   cmd_barrier(commands);
   vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
   vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                           gpu->layout, 0, 1, &gpu->set, 0, NULL);
   cmd_load(gpu, commands, (struct load){.fragment_loops = loops});
   vkCmdDispatch(commands, groups, 1, 1);
}
