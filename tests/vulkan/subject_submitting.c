/* SPDX-License-Identifier: MIT */

#include <pthread.h>
#include <signal.h>

#include "subject.h"

static VkCommandBuffer
ended(VkCommandBuffer commands)
{
   CHECK(vkEndCommandBuffer(commands));
   return commands;
}

static VkCommandBuffer
record_draw(struct gpu *gpu, VkCommandBufferUsageFlags usage, uint32_t vertices)
{
   return ended(subject_record_draw(
      gpu, usage, gpu_pipeline(gpu, (struct pipeline_options){0}), vertices));
}

/* A command buffer that draws as many vertices as a buffer says when it runs.
 */
struct counted {
   VkCommandBuffer commands;
   struct buffer arguments;
};

static struct counted
record_counted(struct gpu *gpu, VkCommandBufferUsageFlags usage)
{
   const struct counted counted = {
      gpu_record(gpu, gpu->queues, usage, NULL),
      gpu_buffer(gpu, sizeof(VkDrawIndirectCommand),
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                 false)};
   cmd_begin_pass(gpu, counted.commands, false, INLINE);
   vkCmdBindPipeline(counted.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                     gpu_pipeline(gpu, (struct pipeline_options){0}));
   cmd_load(gpu, counted.commands, LIGHT);
   vkCmdDrawIndirect(counted.commands, counted.arguments.handle, 0, 1, 0);
   vkCmdEndRenderPass(counted.commands);
   ended(counted.commands);
   return counted;
}

static VkCommandBuffer
record_count(const struct gpu *gpu, const struct counted *counted,
             uint32_t vertices)
{
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   cmd_barrier(commands);
   vkCmdUpdateBuffer(commands, counted->arguments.handle, 0,
                     sizeof(VkDrawIndirectCommand),
                     &(VkDrawIndirectCommand){vertices, 1, 0, 0});
   return ended(commands);
}

static void
wait_for_value(const struct gpu *gpu, VkSemaphore semaphore, uint64_t value)
{
   CHECK(vkWaitSemaphores(gpu->device,
                          INFO(VkSemaphoreWaitInfo, SEMAPHORE_WAIT_INFO,
                               .semaphoreCount = 1, .pSemaphores = &semaphore,
                               .pValues = &value),
                          UINT64_MAX));
}

/* The commands wait for one value of the semaphore, and signal the next. */
static void
submit_after_value(const struct gpu *gpu, uint32_t count,
                   const VkCommandBuffer *commands, VkSemaphore semaphore,
                   uint64_t value)
{
   VkCommandBufferSubmitInfo infos[2];
   for (uint32_t i = 0; i < count; i++)
      infos[i] = *INFO(VkCommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO,
                       .commandBuffer = commands[i]);
   VkSemaphoreSubmitInfo values[2];
   for (uint32_t i = 0; i < 2; i++)
      values[i] = *INFO(VkSemaphoreSubmitInfo, SEMAPHORE_SUBMIT_INFO,
                        .semaphore = semaphore, .value = value + i,
                        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
   CHECK(vkQueueSubmit2(
      gpu->queues->handle, 1,
      INFO(VkSubmitInfo2, SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
           .pWaitSemaphoreInfos = &values[0], .commandBufferInfoCount = count,
           .pCommandBufferInfos = infos, .signalSemaphoreInfoCount = 1,
           .pSignalSemaphoreInfos = &values[1]),
      VK_NULL_HANDLE));
}

/* One command buffer draws 3, 6, ... 30 vertices. The program waits for it with
 * a fence, a semaphore or an idle queue in turn.
 */
void
submit_again(struct gpu *gpu)
{
   const struct counted counted = record_counted(gpu, 0);
   VkFence fence = gpu_fence(gpu);
   VkSemaphore semaphore = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE);
   for (uint32_t i = 0; i < 10; i++) {
      const VkCommandBuffer both[] = {record_count(gpu, &counted, 3 * i + 3),
                                      counted.commands};
      if (i % 3 == 0) {
         gpu_submit(gpu->queues, 2, both, fence);
         gpu_wait(gpu, fence);
      } else if (i % 3 == 1) {
         submit_after_value(gpu, 2, both, semaphore, i / 3);
         wait_for_value(gpu, semaphore, i / 3 + 1);
      } else {
         gpu_submit(gpu->queues, 2, both, VK_NULL_HANDLE);
         CHECK(vkQueueWaitIdle(gpu->queues->handle));
      }
   }
}

/* One command buffer draws 3, 6, ... 15 vertices, all pending at once: three
 * times in one batch, then in a second batch, and then in a second submit.
 */
void
submit_simultaneously(struct gpu *gpu)
{
   const struct counted counted = record_counted(gpu, SIMULTANEOUS);
   VkCommandBuffer all[10];
   for (uint32_t i = 0; i < 5; i++) {
      all[2 * i] = record_count(gpu, &counted, 3 * i + 3);
      all[2 * i + 1] = counted.commands;
   }
   const VkSubmitInfo batches[] = {
      *INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 6,
            .pCommandBuffers = all),
      *INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 2,
            .pCommandBuffers = all + 6,
            .pNext = INFO(VkDeviceGroupSubmitInfo, DEVICE_GROUP_SUBMIT_INFO,
                          .commandBufferCount = 2,
                          .pCommandBufferDeviceMasks = (uint32_t[]){1, 1})),
   };
   CHECK(vkQueueSubmit(gpu->queues->handle, 2, batches, VK_NULL_HANDLE));
   gpu_submit(gpu->queues, 2, all + 8, VK_NULL_HANDLE);
   CHECK(vkDeviceWaitIdle(gpu->device));
}

/* A layer that waited in one of these submits would never come back. */
void
submit_before_signal(struct gpu *gpu)
{
   VkSemaphore semaphore = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE);
   VkCommandBuffer first = record_draw(gpu, 0, 3);
   gpu_submit(gpu->queues, 1, &first, VK_NULL_HANDLE);
   for (uint32_t i = 1; i <= 3; i++) {
      VkCommandBuffer commands = record_draw(gpu, 0, 3 * i + 3);
      submit_after_value(gpu, 1, &commands, semaphore, i);
   }
   CHECK(vkSignalSemaphore(gpu->device,
                           INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO,
                                .semaphore = semaphore, .value = 1)));
   wait_for_value(gpu, semaphore, 4);
}

/* Queue N fills 256 (N + 1) bytes, twice. Then one simultaneous-use command
 * buffer with two dispatches is pending on the first two queues at once.
 */
void
submit_to_all_queues(struct gpu *gpu)
{
   const struct buffer filled =
      gpu_buffer(gpu, 1 << 16, VK_BUFFER_USAGE_TRANSFER_DST_BIT, false);
   for (unsigned i = 0; i < gpu->queue_count; i++) {
      const struct queue *queue = &gpu->queues[i];
      VkCommandBuffer commands = gpu_record(gpu, queue, 0, NULL);
      vkCmdFillBuffer(commands, filled.handle, 4096 * i, 256 * (i + 1), 0);
      ended(commands);
      for (int turn = 0; turn < 2; turn++) {
         gpu_submit(queue, 1, &commands, VK_NULL_HANDLE);
         CHECK(vkQueueWaitIdle(queue->handle));
      }
   }

   VkPipeline pipeline = gpu_compute_pipeline(gpu, "fill");
   VkCommandBuffer shared = gpu_record(gpu, gpu->queues, SIMULTANEOUS, NULL);
   cmd_dispatch(gpu, shared, pipeline, 1, 0);
   cmd_dispatch(gpu, shared, pipeline, 2, 0);
   ended(shared);
   for (unsigned i = 0; i < 2; i++)
      gpu_submit(&gpu->queues[i], 1, &shared, VK_NULL_HANDLE);
   CHECK(vkDeviceWaitIdle(gpu->device));
}

static void *
draw_on_own_device(void *vertices)
{
   struct gpu gpu;
   gpu_open(&gpu, 16, 0);
   VkPipeline pipeline = gpu_pipeline(&gpu, (struct pipeline_options){0});
   for (int i = 0; i < 20; i++)
      gpu_run(&gpu,
              subject_record_draw(&gpu, 0, pipeline, *(uint32_t *)vertices));
   gpu_close(&gpu);
   return NULL;
}

struct helper {
   const struct gpu *gpu;
   struct queue queue; /* with a pool of its own */
   VkPipeline pipeline;
   VkCommandBuffer commands;
};

static void *
record_on_thread(void *data)
{
   struct helper *helper = data;
   helper->commands = gpu_record(helper->gpu, &helper->queue, 0, NULL);
   cmd_begin_pass(helper->gpu, helper->commands, false, INLINE);
   for (int i = 0; i < 100; i++)
      cmd_draw(helper->gpu, helper->commands, helper->pipeline, 12,
               (struct load){0});
   vkCmdEndRenderPass(helper->commands);
   ended(helper->commands);
   return NULL;
}

/* Two threads draw 6 and 9 vertices 20 times, each on a device of its own.
 * Meanwhile two more record 100 draws of 12 vertices each for the first device.
 */
void
submit_from_threads(struct gpu *gpu)
{
   static uint32_t vertices[] = {6, 9};
   VkPipeline pipeline = gpu_pipeline(gpu, (struct pipeline_options){0});
   struct helper helpers[2];
   pthread_t threads[4];
   for (int i = 0; i < 2; i++) {
      helpers[i] = (struct helper){gpu, gpu->queues[0], pipeline};
      CHECK(vkCreateCommandPool(
         gpu->device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO),
         NULL, &helpers[i].queue.pool));
      pthread_create(&threads[i], NULL, record_on_thread, &helpers[i]);
      pthread_create(&threads[2 + i], NULL, draw_on_own_device, &vertices[i]);
   }
   for (int i = 0; i < 2; i++) {
      pthread_join(threads[i], NULL);
      gpu_submit(gpu->queues, 1, &helpers[i].commands, VK_NULL_HANDLE);
   }
   CHECK(vkDeviceWaitIdle(gpu->device));
   for (int i = 0; i < 2; i++) {
      vkDestroyCommandPool(gpu->device, helpers[i].queue.pool, NULL);
      pthread_join(threads[2 + i], NULL);
   }
}

void
submit_until_lost(struct gpu *gpu)
{
   VkCommandBuffer commands = record_draw(gpu, 0, 3);
   VkFence fence = gpu_fence(gpu);
   for (int i = 0; i < 100; i++) {
      const VkResult result =
         vkQueueSubmit(gpu->queues->handle, 1,
                       INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1,
                            .pCommandBuffers = &commands),
                       fence);
      if (result == VK_ERROR_DEVICE_LOST) {
         printf("lost after %d draws\n", i);
         gpu_close(gpu);
         exit(0);
      }
      gpu_wait(gpu, fence);
   }
}

void
submit_and_exit(struct gpu *gpu)
{
   VkCommandBuffer commands = record_draw(gpu, 0, 3);
   gpu_submit(gpu->queues, 1, &commands, VK_NULL_HANDLE);
   exit(0);
}

void
submit_blocked_and_exit(struct gpu *gpu)
{
   VkCommandBuffer commands = record_draw(gpu, 0, 3);
   submit_after_value(gpu, 1, &commands,
                      gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE), 1);
   exit(0);
}

/* The loader unloads the driver, although the device still exists. */
void
submit_and_destroy_instance(struct gpu *gpu)
{
   VkPipeline pipeline = gpu_pipeline(gpu, (struct pipeline_options){0});
   gpu_run(gpu, subject_record_draw(gpu, 0, pipeline, 3));
   vkDestroyInstance(gpu->instance, NULL);
   exit(0);
}

static void
exit_on_signal(int number)
{
   exit(0); /* NOLINT(bugprone-signal-handler): many programs do this. */
}

void
submit_until_interrupted(struct gpu *gpu)
{
   signal(SIGINT, exit_on_signal);
   VkPipeline pipeline = gpu_pipeline(gpu, (struct pipeline_options){0});
   gpu_run(gpu, subject_record_draw(gpu, 0, pipeline, 3));
   exit(1);
}

/* The program has waited for the first draw, and the second cannot start. */
void
submit_and_crash(struct gpu *gpu)
{
   VkPipeline pipeline = gpu_pipeline(gpu, (struct pipeline_options){0});
   gpu_run(gpu, subject_record_draw(gpu, 0, pipeline, 3));
   VkCommandBuffer commands = record_draw(gpu, 0, 6);
   submit_after_value(gpu, 1, &commands,
                      gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE), 1);
   raise(SIGKILL);
}
