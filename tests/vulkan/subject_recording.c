/* SPDX-License-Identifier: MIT */

#include <inttypes.h>
#include <string.h>

#include "subject.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define SOURCE  VK_BUFFER_USAGE_TRANSFER_SRC_BIT
#define SINK    VK_BUFFER_USAGE_TRANSFER_DST_BIT

static void
begin_label(const struct gpu *gpu, VkCommandBuffer commands, const char *name)
{
   GPU_FUNCTION(gpu, vkCmdBeginDebugUtilsLabelEXT)
   (commands,
    INFO(VkDebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = name));
}

static void
end_label(const struct gpu *gpu, VkCommandBuffer commands)
{
   GPU_FUNCTION(gpu, vkCmdEndDebugUtilsLabelEXT)(commands);
}

static VkPipeline
named_pipeline(struct gpu *gpu, const char *name, uint32_t variant)
{
   return gpu_pipeline(gpu, (struct pipeline_options){name, variant});
}

/* A software renderer compiles a pipeline in its first draw. The rows of these
 * draws have the group "warm-up".
 */
static void
warm_up(const struct gpu *gpu, const VkPipeline *pipelines, unsigned count,
        bool is_dynamic)
{
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   begin_label(gpu, commands, "warm-up");
   if (is_dynamic)
      cmd_begin_rendering(gpu, commands, 0, 0);
   else
      cmd_begin_pass(gpu, commands, false, INLINE);
   for (unsigned i = 0; i < count; i++)
      cmd_draw(gpu, commands, pipelines[i], 3, LIGHT);
   (is_dynamic ? vkCmdEndRendering : vkCmdEndRenderPass)(commands);
   end_label(gpu, commands);
   gpu_run(gpu, commands);
}

static void
record_transfers(struct gpu *gpu, VkCommandBuffer commands, VkBuffer arguments)
{
   const struct buffer staging = gpu_buffer(gpu, 4096, SOURCE, true);
   void *bytes;
   CHECK(vkMapMemory(gpu->device, staging.memory, 0, 4096, 0, &bytes));
   memset(bytes, 0, 4096);

   const VkImageSubresourceLayers layers[] = {
      {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 1}};
   vkCmdFillBuffer(commands, arguments, 0, 256, 0);
   vkCmdUpdateBuffer(commands, arguments, 256, sizeof(VkDrawIndirectCommand),
                     &(VkDrawIndirectCommand){15, 2, 0, 0});
   vkCmdCopyBuffer(commands, staging.handle, arguments, 1,
                   &(VkBufferCopy){0, 512, 128});
   vkCmdClearColorImage(
      commands, gpu->image, GENERAL, &(VkClearColorValue){0}, 1,
      &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 2});
   cmd_barrier(commands);
   vkCmdCopyBufferToImage2(
      commands, INFO(VkCopyBufferToImageInfo2, COPY_BUFFER_TO_IMAGE_INFO_2,
                     .srcBuffer = staging.handle, .dstImage = gpu->image,
                     .dstImageLayout = GENERAL, .regionCount = 1,
                     .pRegions = INFO(VkBufferImageCopy2, BUFFER_IMAGE_COPY_2,
                                      .imageSubresource = layers[0],
                                      .imageExtent = {16, 8, 1})));
   cmd_barrier(commands);
   vkCmdBlitImage(commands, gpu->image, GENERAL, gpu->image, GENERAL, 1,
                  &(VkImageBlit){layers[0],
                                 {{0, 0, 0}, {8, 8, 1}},
                                 layers[1],
                                 {{0, 0, 0}, {16, 16, 1}}},
                  VK_FILTER_NEAREST);
}

/* The label "outer" begins in one command buffer, and ends in the next. */
void
record_every_kind(struct gpu *gpu)
{
   const struct buffer arguments =
      gpu_buffer(gpu, 1024,
                 SINK | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                    VK_BUFFER_USAGE_INDEX_BUFFER_BIT,
                 false);
   VkPipeline list = named_pipeline(gpu, "list", 0);
   VkPipeline strip = gpu_pipeline(
      gpu, (struct pipeline_options){"strip", 1, .is_strip = true});

   GPU_FUNCTION(gpu, vkQueueBeginDebugUtilsLabelEXT)
   (gpu->queues->handle,
    INFO(VkDebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = "queue"));
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   record_transfers(gpu, commands, arguments.handle);
   begin_label(gpu, commands, "outer");
   cmd_dispatch(gpu, commands, gpu_compute_pipeline(gpu, "fill"), 5, 0);
   cmd_begin_pass(gpu, commands, false, INLINE);
   vkCmdEndRenderPass(commands);
   CHECK(vkEndCommandBuffer(commands));
   gpu_submit(gpu->queues, 1, &commands, VK_NULL_HANDLE);

   commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_begin_pass(gpu, commands, false, INLINE);
   begin_label(gpu, commands, "inner");
   cmd_draw(gpu, commands, list, 3, LIGHT);
   end_label(gpu, commands);
   vkCmdDraw(commands, 6, 4, 0, 0);
   end_label(gpu, commands);
   vkCmdDrawIndirect(commands, arguments.handle, 256, 1, 0);
   vkCmdBindIndexBuffer(commands, arguments.handle, 0, VK_INDEX_TYPE_UINT16);
   vkCmdDrawIndexed(commands, 9, 1, 0, 0, 0);
   cmd_draw(gpu, commands, strip, 7, (struct load){0});
   vkCmdClearAttachments(commands, 1,
                         &(VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT}, 1,
                         &(VkClearRect){{{0, 0}, {4, 4}}, 0, 1});
   vkCmdEndRenderPass(commands);
   gpu_run(gpu, commands);
   GPU_FUNCTION(gpu, vkQueueEndDebugUtilsLabelEXT)(gpu->queues->handle);
}

static VkCommandBuffer
record_secondary(const struct gpu *gpu, VkCommandBufferUsageFlags usage,
                 VkPipeline pipeline, uint32_t vertices, struct load load,
                 bool has_two_views)
{
   VkCommandBuffer commands = gpu_record(
      gpu, gpu->queues,
      usage | VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
      INFO(VkCommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO,
           .renderPass = gpu->passes[has_two_views]));
   cmd_draw(gpu, commands, pipeline, vertices, load);
   CHECK(vkEndCommandBuffer(commands));
   return commands;
}

static void
execute_in_pass(const struct gpu *gpu, VkCommandBuffer commands, uint32_t count,
                const VkCommandBuffer *secondaries, bool has_two_views)
{
   cmd_begin_pass(gpu, commands, has_two_views,
                  VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
   vkCmdExecuteCommands(commands, count, secondaries);
   vkCmdEndRenderPass(commands);
}

/* Two primary command buffers run the same three secondary ones in turn. */
void
record_secondaries(struct gpu *gpu)
{
   const VkPipeline pipelines[] = {named_pipeline(gpu, "light", 0),
                                   named_pipeline(gpu, "heavy", 1)};
   warm_up(gpu, pipelines, 2, false);
   const VkCommandBuffer secondaries[] = {
      record_secondary(gpu, 0, pipelines[0], 6, LIGHT, false),
      record_secondary(gpu, 0, pipelines[1], 3, HEAVY, false),
      record_secondary(gpu, 0, pipelines[0], 9, LIGHT, false),
   };
   for (int i = 0; i < 2; i++) {
      VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
      execute_in_pass(gpu, commands, 3, secondaries, false);
      gpu_run(gpu, commands);
   }
}

/* Each of six new primary command buffers runs the same secondary one. */
void
record_around_one_secondary(struct gpu *gpu)
{
   VkCommandBuffer secondary =
      record_secondary(gpu, 0, named_pipeline(gpu, NULL, 0), 3, LIGHT, false);
   for (int i = 0; i < 6; i++) {
      VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
      execute_in_pass(gpu, commands, 1, &secondary, false);
      gpu_run(gpu, commands);
   }
}

/* One secondary runs twice in a pass, and another twice outside it. */
void
record_shared_secondaries(struct gpu *gpu)
{
   VkCommandBuffer draw = record_secondary(
      gpu, SIMULTANEOUS, named_pipeline(gpu, "heavy", 0), 3, HEAVY, false);
   VkCommandBuffer dispatch = gpu_record(
      gpu, gpu->queues, SIMULTANEOUS,
      INFO(VkCommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO));
   cmd_dispatch(gpu, dispatch, gpu_compute_pipeline(gpu, "fill"), 1, 0);
   CHECK(vkEndCommandBuffer(dispatch));

   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   execute_in_pass(gpu, commands, 2, (VkCommandBuffer[]){draw, draw}, false);
   vkCmdExecuteCommands(commands, 2, (VkCommandBuffer[]){dispatch, dispatch});
   vkCmdExecuteCommands(commands, 1, &dispatch);
   gpu_run(gpu, commands);
}

/* One pass goes through three command buffers. Then it does so again with a
 * simultaneous-use one twice in the middle.
 */
void
record_suspended_pass(struct gpu *gpu)
{
   const VkPipeline pipelines[] = {
      gpu_pipeline(gpu, (struct pipeline_options){"light", .is_dynamic = true}),
      gpu_pipeline(gpu,
                   (struct pipeline_options){"heavy", 1, .is_dynamic = true})};
   warm_up(gpu, pipelines, 2, true);

   VkCommandBuffer parts[4];
   for (uint32_t i = 0; i < 4; i++) {
      parts[i] = gpu_record(gpu, gpu->queues, i == 3 ? SIMULTANEOUS : 0, NULL);
      cmd_begin_rendering(gpu, parts[i],
                          (i != 0 ? VK_RENDERING_RESUMING_BIT : 0) |
                             (i != 2 ? VK_RENDERING_SUSPENDING_BIT : 0),
                          0);
      cmd_draw(gpu, parts[i], pipelines[i == 1], i == 1 ? 3 : 6 + 3 * i,
               i == 1 ? HEAVY : LIGHT);
      vkCmdEndRendering(parts[i]);
      CHECK(vkEndCommandBuffer(parts[i]));
   }
   gpu_submit(gpu->queues, 3, parts, VK_NULL_HANDLE);
   CHECK(vkQueueWaitIdle(gpu->queues->handle));
   gpu_submit(gpu->queues, 4,
              (VkCommandBuffer[]){parts[0], parts[3], parts[3], parts[2]},
              VK_NULL_HANDLE);
   CHECK(vkQueueWaitIdle(gpu->queues->handle));
}

/* 40 draws in a render pass, so that their queries fill more than one block,
 * and then one each with dynamic rendering and in a secondary.
 */
void
record_two_views(struct gpu *gpu)
{
   VkPipeline pipeline =
      gpu_pipeline(gpu, (struct pipeline_options){.has_two_views = true});
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_begin_pass(gpu, commands, true, INLINE);
   for (int i = 0; i < 40; i++)
      cmd_draw(gpu, commands, pipeline, 3, LIGHT);
   vkCmdEndRenderPass(commands);

   cmd_begin_rendering(gpu, commands, 0, 3);
   cmd_draw(gpu, commands,
            gpu_pipeline(gpu, (struct pipeline_options){.has_two_views = true,
                                                        .is_dynamic = true}),
            3, LIGHT);
   vkCmdEndRendering(commands);

   VkCommandBuffer secondary =
      record_secondary(gpu, 0, pipeline, 3, LIGHT, true);
   execute_in_pass(gpu, commands, 1, &secondary, true);
   gpu_run(gpu, commands);
}

/* The second of three draws is in the program's own query. */
void
record_own_statistics(struct gpu *gpu)
{
   VkQueryPool pool;
   CHECK(vkCreateQueryPool(
      gpu->device,
      INFO(VkQueryPoolCreateInfo, QUERY_POOL_CREATE_INFO,
           .queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS, .queryCount = 1,
           .pipelineStatistics =
              VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT),
      NULL, &pool));
   VkPipeline pipeline = named_pipeline(gpu, NULL, 0);
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   vkCmdResetQueryPool(commands, pool, 0, 1);
   cmd_begin_pass(gpu, commands, false, INLINE);
   cmd_draw(gpu, commands, pipeline, 3, LIGHT);
   vkCmdBeginQuery(commands, pool, 0, 0);
   cmd_draw(gpu, commands, pipeline, 6, LIGHT);
   vkCmdEndQuery(commands, pool, 0);
   cmd_draw(gpu, commands, pipeline, 9, LIGHT);
   vkCmdEndRenderPass(commands);
   gpu_run(gpu, commands);

   uint64_t vertices;
   CHECK(vkGetQueryPoolResults(
      gpu->device, pool, 0, 1, sizeof(vertices), &vertices, sizeof(vertices),
      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
   printf("vertices %" PRIu64 "\n", vertices);
   vkDestroyQueryPool(gpu->device, pool, NULL);
}

/* Each of the two executions needs more queries than one of the layer's pools
 * has. */
void
record_many_commands(struct gpu *gpu)
{
   const VkDeviceSize count = 2500;
   const struct buffer filled = gpu_buffer(gpu, 4 * count, SINK, false);
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_barrier(commands);
   for (VkDeviceSize i = 0; i < count; i++)
      vkCmdFillBuffer(commands, filled.handle, 4 * i, 4, 0);
   gpu_run(gpu, commands);
   gpu_submit(gpu->queues, 1, &commands, VK_NULL_HANDLE);
   gpu_run(gpu, subject_record_draw(gpu, 0, named_pipeline(gpu, NULL, 0), 3));
}

void
record_unknown_command(struct gpu *gpu)
{
   VkCommandBuffer commands =
      subject_record_draw(gpu, 0, named_pipeline(gpu, NULL, 0), 3);
   ((void (*)(VkCommandBuffer, int))vkGetDeviceProcAddr(
      gpu->device, "vkCmdUnknownMOCK"))(commands, 42);
   gpu_run(gpu, commands);
   printf("a command that the driver lacks is %s\n",
          vkGetDeviceProcAddr(gpu->device, "vkCmdDrawMeshTasksNV") ? "there"
                                                                   : "absent");
}

/* Two writes to the same bytes, with no barrier between them. */
void
record_hazard(struct gpu *gpu)
{
   const struct buffer filled = gpu_buffer(gpu, 4, SINK, false);
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   vkCmdFillBuffer(commands, filled.handle, 0, 4, 1);
   vkCmdFillBuffer(commands, filled.handle, 0, 4, 2);
   gpu_run(gpu, commands);
}

/* The first two pipelines have the same code. Each is destroyed after its draw,
 * so that the driver may give its handle to the next.
 */
void
record_pipelines(struct gpu *gpu)
{
   const struct pipeline_options all[] = {
      {"first"}, {"twin"}, {"variant", 7}, {"long", .is_long = true}};
   for (unsigned i = 0; i < 4; i++) {
      gpu_run(gpu, subject_record_draw(gpu, 0, gpu_pipeline(gpu, all[i]), 3));
      vkDestroyPipeline(gpu->device, gpu->pipelines[--gpu->pipeline_count],
                        NULL);
   }
}

static void
bind_shader(const struct gpu *gpu, VkCommandBuffer commands,
            VkShaderStageFlagBits stage, uint64_t shader)
{
   ((void (*)(VkCommandBuffer, uint32_t, const void *, const void *))
       vkGetDeviceProcAddr(gpu->device, "vkCmdBindShadersEXT"))(
      commands, 1, &stage, &shader);
}

/* The mock driver ignores shader objects, and keeps using the pipeline. The
 * draws have: a pipeline, shader objects with the same code, another fragment
 * shader, and a pipeline again.
 */
void
record_shader_objects(struct gpu *gpu)
{
   const VkShaderStageFlagBits vertex = VK_SHADER_STAGE_VERTEX_BIT;
   const VkShaderStageFlagBits fragment = VK_SHADER_STAGE_FRAGMENT_BIT;
   const VkShaderStageFlagBits compute = VK_SHADER_STAGE_COMPUTE_BIT;
   VkPipeline pipeline = named_pipeline(gpu, "pipeline", 0);
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_begin_pass(gpu, commands, false, INLINE);
   cmd_draw(gpu, commands, pipeline, 3, LIGHT);
   bind_shader(gpu, commands, vertex, gpu_shader_object(gpu, vertex, 0, NULL));
   bind_shader(gpu, commands, fragment,
               gpu_shader_object(gpu, fragment, 0, "same"));
   vkCmdDraw(commands, 3, 1, 0, 0);
   bind_shader(gpu, commands, fragment,
               gpu_shader_object(gpu, fragment, 1, "other"));
   vkCmdDraw(commands, 3, 1, 0, 0);
   cmd_draw(gpu, commands, pipeline, 3, LIGHT);
   vkCmdEndRenderPass(commands);

   cmd_dispatch(gpu, commands, gpu_compute_pipeline(gpu, "fill"), 1, 0);
   bind_shader(gpu, commands, compute,
               gpu_shader_object(gpu, compute, 3, "object"));
   vkCmdDispatch(commands, 1, 1, 1);
   gpu_run(gpu, commands);
}
