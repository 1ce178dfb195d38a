/* SPDX-License-Identifier: MIT */

/* The hooks for the commands that give the GPU work. They take the size of that
 * work, such as vertices or bytes, from the command's arguments.
 */

#include <math.h>

#include "capture/workers.h"
#include "layers/vk/providers/recorder.h"
#include "hook.h"

/* Call this before passing on a command that gives the GPU work. With --per
 * draw, the thread's time in the call is measured too. Otherwise it is not,
 * because reading the clock would cost more than the rest of the hook.
 */
static void
before_work(struct command_buffer *buffer, const struct command *command)
{
   const bool is_timed = buffer->recorder.level == SPOOL_DRAW;
   if (is_timed)
      workers_leave_program();
   recorder_before_command(buffer, command);
   if (is_timed)
      thread_time_leave_profiler();
}

static void
after_work(struct command_buffer *buffer)
{
   const bool is_timed = buffer->recorder.level == SPOOL_DRAW;
   if (is_timed) {
      const struct lap lap = thread_time_lap();
      thread_time_charge(&lap, SPOOL_IN_DRAW, SPOOL_IN_DRAW);
      thread_time_sums()->calls[SPOOL_IN_DRAW]++;
   }
   recorder_after_command(buffer);
   if (is_timed)
      thread_time_leave_profiler();
}

/* Hooks a command that gives the GPU work. The given statements fill in the
 * struct `command` from the call's arguments. A draw that is measured together
 * with the previous one takes a fast path, which only counts it and needs no
 * stack frame.
 */
#define WORK_HOOK(name, command_kind, ...)                                     \
   EACH_##name(WORK_ONE, command_kind, __VA_ARGS__)
#define WORK_ONE(name, type, parameters, arguments, command_kind, ...)         \
   __attribute__((noinline))                                                   \
   EXPORTED void record_##name parameters __asm__(#name ".record");            \
   void record_##name parameters                                               \
   {                                                                           \
      struct command_buffer *const recorded =                                  \
         command_buffer_of(commandBuffer);                                     \
      START_HOOK(name, recorded->device);                                      \
      if (recorded->recording) {                                               \
         struct command command = blank(call, command_kind);                   \
         __VA_ARGS__;                                                          \
         before_work(recorded, &command);                                      \
      }                                                                        \
      owner->next.name arguments;                                              \
      if (recorded->recording)                                                 \
         after_work(recorded);                                                 \
   }                                                                           \
                                                                               \
   DEFINE_HOOK(name, type, parameters)                                         \
   {                                                                           \
      const struct command_buffer *cached =                                    \
         (command_kind) == COMMAND_DRAW                                        \
            ? command_buffer_if_cached(commandBuffer)                          \
            : NULL;                                                            \
      if (!cached || !cached->recorder.draw_count)                             \
         return record_##name arguments;                                       \
      ++*cached->recorder.draw_count;                                          \
      return cached->device->next.name arguments;                              \
   }

static inline struct command
blank(const char *call, enum command_kind kind)
{
   struct command command = {.call = call, .kind = kind};
   if (command_draws(&command))
      command.vertices = command.primitives = NAN;
   return command;
}

static double
count_primitives(VkPrimitiveTopology topology, uint32_t vertices)
{
   /* For each topology, the number of vertices that the first primitive takes,
    * and the number that each further primitive adds.
    */
   static const uint8_t takes[][2] = {
      [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1},
      [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2},
      [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 1},
      [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3},
      [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 1},
      [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 1},
      [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {4, 4},
      [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {4, 1},
      [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {6, 6},
      [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {6, 2},
   };
   if (topology >= sizeof(takes) / sizeof(takes[0]))
      return NAN;
   const uint8_t first = takes[topology][0], further = takes[topology][1];
   const uint32_t count =
      vertices < first ? 0 : 1 + (vertices - first) / further;
   return count;
}

struct draws {
   /* The first draw's vertex count. Each further draw's is stride_B bytes after
    * the previous.
    */
   const uint32_t *first_count;

   size_t stride_B;
   uint32_t draw_count;
   uint32_t instance_count;
   bool is_indexed;
};

/* Computes the command's numbers of vertices and primitives from the draw
 * call's arguments. It leaves them unknown where the arguments do not determine
 * them: with conditional rendering, which may skip the draw; with primitive
 * restart; and with multiview, where the device decides how often it reads the
 * vertices.
 */
static void
count_draws(const struct command_buffer *buffer, struct command *command,
            const struct draws *draws)
{
   const struct recorder *recorder = &buffer->recorder;
   if (recorder->is_conditional || recorder->view_count != 1 ||
       (draws->is_indexed && recorder->assembly.restarts))
      return;

   command->vertices = command->primitives = 0;
   for (uint32_t i = 0; i < draws->draw_count; i++) {
      const uint32_t *count =
         (const void *)((const char *)draws->first_count + i * draws->stride_B);
      command->vertices += (double)*count * draws->instance_count;
      command->primitives +=
         count_primitives(recorder->assembly.topology, *count) *
         draws->instance_count;
   }
}

#define DRAWS(...) count_draws(recorded, &command, &(struct draws){__VA_ARGS__})

#define GROUPS                                                                 \
   memcpy(command.groups, (uint32_t[]){groupCountX, groupCountY, groupCountZ}, \
          sizeof(command.groups))

/* These macros fill in `command` for a copy. They accept the regions of both
 * versions of a command, such as VkBufferCopy and VkBufferCopy2.
 */
#define BUFFER_COPY(source, destination, count, regions)                       \
   command.direction = resources_direction(owner, source, destination);        \
   for (uint32_t i = 0; i < (count); i++)                                      \
   command.size_B += (regions)[i].size

#define IMAGE_COPY(image, count, regions, part, extent)                        \
   for (uint32_t i = 0; i < (count); i++)                                      \
   command.size_B += resources_region_B(owner, image, &(regions)[i].part,      \
                                        (regions)[i].extent)

#define MIXED_COPY(source, destination, image, count, regions)                 \
   command.direction = resources_direction(owner, source, destination);        \
   IMAGE_COPY(image, count, regions, imageSubresource, imageExtent)

/* clang-format off */
WORK_HOOK(vkCmdDraw, COMMAND_DRAW, DRAWS(&vertexCount, 0, 1, instanceCount, false))
WORK_HOOK(vkCmdDrawIndexed, COMMAND_DRAW, DRAWS(&indexCount, 0, 1, instanceCount, true))
WORK_HOOK(vkCmdDrawMultiEXT, COMMAND_DRAW,
          DRAWS(drawCount ? &pVertexInfo->vertexCount : NULL, stride, drawCount, instanceCount, false))
WORK_HOOK(vkCmdDrawMultiIndexedEXT, COMMAND_DRAW,
          DRAWS(drawCount ? &pIndexInfo->indexCount : NULL, stride, drawCount, instanceCount, true))
WORK_HOOK(vkCmdDispatch, COMMAND_DISPATCH, GROUPS)
WORK_HOOK(vkCmdDispatchBase, COMMAND_DISPATCH, GROUPS)

WORK_HOOK(vkCmdFillBuffer, COMMAND_FILL, command.size_B = size == VK_WHOLE_SIZE ? 0 : size)
WORK_HOOK(vkCmdUpdateBuffer, COMMAND_COPY,
          command.direction = SPOOL_TO_DEVICE; command.size_B = dataSize)
WORK_HOOK(vkCmdCopyBuffer, COMMAND_COPY, BUFFER_COPY(srcBuffer, dstBuffer, regionCount, pRegions))
WORK_HOOK(vkCmdCopyBuffer2, COMMAND_COPY,
          const VkCopyBufferInfo2 *info = pCopyBufferInfo;
          BUFFER_COPY(info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions))
WORK_HOOK(vkCmdCopyImage, COMMAND_COPY,
          IMAGE_COPY(srcImage, regionCount, pRegions, srcSubresource, extent))
WORK_HOOK(vkCmdCopyImage2, COMMAND_COPY,
          const VkCopyImageInfo2 *info = pCopyImageInfo;
          IMAGE_COPY(info->srcImage, info->regionCount, info->pRegions, srcSubresource, extent))
WORK_HOOK(vkCmdCopyBufferToImage, COMMAND_COPY,
          MIXED_COPY(srcBuffer, VK_NULL_HANDLE, dstImage, regionCount, pRegions))
WORK_HOOK(vkCmdCopyBufferToImage2, COMMAND_COPY,
          const VkCopyBufferToImageInfo2 *info = pCopyBufferToImageInfo;
          MIXED_COPY(info->srcBuffer, VK_NULL_HANDLE, info->dstImage, info->regionCount, info->pRegions))
WORK_HOOK(vkCmdCopyImageToBuffer, COMMAND_COPY,
          MIXED_COPY(VK_NULL_HANDLE, dstBuffer, srcImage, regionCount, pRegions))
WORK_HOOK(vkCmdCopyImageToBuffer2, COMMAND_COPY,
          const VkCopyImageToBufferInfo2 *info = pCopyImageToBufferInfo;
          MIXED_COPY(VK_NULL_HANDLE, info->dstBuffer, info->srcImage, info->regionCount, info->pRegions))
/* clang-format on */

#include "vk_work_commands.inc"
