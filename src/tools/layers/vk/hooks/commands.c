/* SPDX-License-Identifier: MIT */

/* The hooks for command pools and command buffers, and for the commands that
 * give the GPU no work of their own, such as binding a pipeline.
 */

#include "layers/vk/providers/recorder.h"
#include "layers/vk/state/chain.h"
#include "hook.h"

SUCCESS_HOOK(vkCreateCommandPool,
             command_pool_add(owner, *pCommandPool, pCreateInfo))
BEFORE_HOOK(vkDestroyCommandPool, command_pool_remove(owner, commandPool))

static void
remove_buffers(struct device *device, uint32_t count,
               const VkCommandBuffer *buffers)
{
   for (uint32_t i = 0; i < count; i++)
      command_buffer_remove(device, buffers[i]);
}

/* Registers newly allocated command buffers. If memory runs out, it frees them
 * and fails the allocation, because the other hooks assume that every command
 * buffer is known.
 */
static VkResult
add_buffers(struct device *device, const VkCommandBufferAllocateInfo *info,
            VkCommandBuffer *buffers)
{
   const uint32_t count = info->commandBufferCount;
   for (uint32_t i = 0; i < count; i++) {
      if (command_buffer_add(device, buffers[i], info))
         continue;
      remove_buffers(device, i, buffers);
      device->next.vkFreeCommandBuffers(device->handle, info->commandPool,
                                        count, buffers);
      memset(buffers, 0, count * sizeof(VkCommandBuffer));
      return VK_ERROR_OUT_OF_HOST_MEMORY;
   }
   return VK_SUCCESS;
}

SUCCESS_HOOK(vkAllocateCommandBuffers,
             result = add_buffers(owner, pAllocateInfo, pCommandBuffers))
BEFORE_HOOK(vkFreeCommandBuffers,
            remove_buffers(owner, commandBufferCount, pCommandBuffers))

static void
end_buffer(struct command_buffer *buffer)
{
   if (buffer->recording)
      recorder_end(buffer);
}

/* The layer resets its data about a command buffer in vkBeginCommandBuffer().
 * It need not intercept vkResetCommandBuffer(), because a command buffer that
 * was reset must be begun again before it is used.
 */
SUCCESS_HOOK(vkBeginCommandBuffer,
             recorder_begin(command_buffer_of(commandBuffer), pBeginInfo))
BEFORE_HOOK(vkEndCommandBuffer, end_buffer(command_buffer_of(commandBuffer)))

static void
begin_render_pass(struct command_buffer *buffer, const char *call,
                  const VkRenderPassBeginInfo *info)
{
   const VkRenderPassAttachmentBeginInfo *views = chain_find(
      info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
   struct pass_start start = {.call = call, .render_pass = info->renderPass};
   if (buffer->recorder.level != SPOOL_FRAME)
      start.target = resources_target(
         buffer->device, info->renderPass, info->framebuffer,
         views && views->attachmentCount ? views->pAttachments[0]
                                         : VK_NULL_HANDLE);
   recorder_before_pass(buffer, &start);
}

static VkImageView
first_view(const VkRenderingInfo *info)
{
   for (uint32_t i = 0; i < info->colorAttachmentCount; i++) {
      if (info->pColorAttachments[i].imageView)
         return info->pColorAttachments[i].imageView;
   }
   if (info->pDepthAttachment && info->pDepthAttachment->imageView)
      return info->pDepthAttachment->imageView;
   return info->pStencilAttachment ? info->pStencilAttachment->imageView
                                   : VK_NULL_HANDLE;
}

static void
begin_rendering(struct command_buffer *buffer, const char *call,
                const VkRenderingInfo *info)
{
   struct pass_start start = {
      .call = call, .view_mask = info->viewMask, .flags = info->flags};
   if (buffer->recorder.level != SPOOL_FRAME)
      start.target = resources_target(buffer->device, VK_NULL_HANDLE,
                                      VK_NULL_HANDLE, first_view(info));
   recorder_before_pass(buffer, &start);
}

static void
bind_shaders(struct command_buffer *buffer, uint32_t count,
             const VkShaderStageFlagBits *stages, const uint64_t *shaders)
{
   for (uint32_t i = 0; i < count; i++)
      recorder_bind_shader(buffer, stages[i], shaders ? shaders[i] : 0);
}

#define PASS_END_HOOK(command)                                                 \
   RECORD_HOOK(command, recorder_before_pass_end(recorded),                    \
               recorder_after_pass_end(recorded))

/* clang-format off */
RECORD_HOOK(vkCmdBeginRenderPass, begin_render_pass(recorded, call, pRenderPassBegin), )
RECORD_HOOK(vkCmdBeginRenderPass2, begin_render_pass(recorded, call, pRenderPassBegin), )
RECORD_HOOK(vkCmdBeginRendering, begin_rendering(recorded, call, pRenderingInfo), )
RECORD_HOOK(vkCmdNextSubpass, recorder_before_next_subpass(recorded), )
RECORD_HOOK(vkCmdNextSubpass2, recorder_before_next_subpass(recorded), )
PASS_END_HOOK(vkCmdEndRenderPass)
PASS_END_HOOK(vkCmdEndRenderPass2)
PASS_END_HOOK(vkCmdEndRendering)
PASS_END_HOOK(vkCmdEndRendering2KHR)

RECORD_HOOK(vkCmdExecuteCommands,
            recorder_before_execute(recorded, commandBufferCount, pCommandBuffers),
            recorder_after_execute(recorded))
RECORD_HOOK(vkCmdWaitEvents, recorder_before_wait(recorded), )
RECORD_HOOK(vkCmdWaitEvents2, recorder_before_wait(recorded), )

RECORD_HOOK(vkCmdBeginQuery, recorder_note_query(recorded, queryPool, true), )
RECORD_HOOK(vkCmdBeginQueryIndexedEXT, recorder_note_query(recorded, queryPool, true), )
RECORD_HOOK(vkCmdEndQuery, , recorder_note_query(recorded, queryPool, false))
RECORD_HOOK(vkCmdEndQueryIndexedEXT, , recorder_note_query(recorded, queryPool, false))

RECORD_HOOK(vkCmdBindPipeline, recorder_bind(recorded, pipelineBindPoint, pipeline), )
RECORD_HOOK(vkCmdBindShadersEXT, bind_shaders(recorded, stageCount, pStages, pShaders), )
RECORD_HOOK(vkCmdSetPrimitiveTopology, recorded->recorder.assembly.topology = primitiveTopology, )
RECORD_HOOK(vkCmdSetPrimitiveRestartEnable, recorded->recorder.assembly.restarts = primitiveRestartEnable, )
RECORD_HOOK(vkCmdBeginConditionalRenderingEXT, recorded->recorder.is_conditional = true, )
RECORD_HOOK(vkCmdEndConditionalRenderingEXT, recorded->recorder.is_conditional = false, )

RECORD_HOOK(vkCmdBeginDebugUtilsLabelEXT, recorder_label(recorded, pLabelInfo->pLabelName ?: ""), )
RECORD_HOOK(vkCmdEndDebugUtilsLabelEXT, recorder_label(recorded, NULL), )
RECORD_HOOK(vkCmdDebugMarkerBeginEXT, recorder_label(recorded, pMarkerInfo->pMarkerName ?: ""), )
RECORD_HOOK(vkCmdDebugMarkerEndEXT, recorder_label(recorded, NULL), )
/* clang-format on */
