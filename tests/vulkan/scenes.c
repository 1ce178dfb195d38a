/* SPDX-License-Identifier: MIT */

/*
 * Usage: scenes SCENE [WEIGHT]
 *
 * Draws ten light frames, and plants one cause in frame 7. WEIGHT multiplies
 * the planted work, for a real GPU. Without DISPLAY it presents nothing, and
 * waits for the queue after each frame, for --frame-end finish.
 */

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "../support/timed_loops.h"
#include "harness.h"

#define FRAMES        10
#define PLANTED_FRAME 7
#define TRANSFER_B    (32 << 20)
#define TRANSFERS     12

struct scene {
   struct gpu gpu;
   const char *name;
   uint32_t weight;
   VkPipeline light, heavy, compute;
   VkFence fence;
   VkSemaphore timeline;
   struct buffer host, device;
};

static bool
is(const struct scene *scene, const char *name)
{
   return strcmp(scene->name, name) == 0;
}

static void
submit_and_poll_semaphore(const struct scene *scene, VkCommandBuffer commands)
{
   uint64_t value;
   CHECK(
      vkGetSemaphoreCounterValue(scene->gpu.device, scene->timeline, &value));
   const uint64_t goal = value + 1;
   CHECK(vkQueueSubmit(
      scene->gpu.queues->handle, 1,
      INFO(VkSubmitInfo, SUBMIT_INFO,
           .pNext = INFO(
              VkTimelineSemaphoreSubmitInfo, TIMELINE_SEMAPHORE_SUBMIT_INFO,
              .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &goal),
           .commandBufferCount = 1, .pCommandBuffers = &commands,
           .signalSemaphoreCount = 1, .pSignalSemaphores = &scene->timeline),
      VK_NULL_HANDLE));
   while (value < goal)
      CHECK(vkGetSemaphoreCounterValue(scene->gpu.device, scene->timeline,
                                       &value));
}

static void
submit_and_wait(struct scene *scene, VkCommandBuffer commands)
{
   CHECK(vkEndCommandBuffer(commands));
   if (is(scene, "counter")) {
      submit_and_poll_semaphore(scene, commands);
      return;
   }
   gpu_submit(scene->gpu.queues, 1, &commands, scene->fence);
   if (is(scene, "spin")) {
      while (vkGetFenceStatus(scene->gpu.device, scene->fence) == VK_NOT_READY)
         continue;
   }
   gpu_wait(&scene->gpu, scene->fence);
}

static void
transfer(struct scene *scene, VkCommandBuffer commands, int count)
{
   const bool uploads = is(scene, "upload");
   for (int i = 0; i < count; i++) {
      cmd_barrier(commands);
      vkCmdCopyBuffer(commands, (uploads ? scene->host : scene->device).handle,
                      (uploads ? scene->device : scene->host).handle, 1,
                      &(VkBufferCopy){0, 0, TRANSFER_B});
   }
}

/* Not static, so that a stack sample can name it. */
__attribute__((noinline)) void *
simulate_world(void *data)
{
   const struct scene *scene = data;
   FOR_CPU_MS(300) {
      for (volatile int i = 0; i < 1000000; i++)
         continue;
   }
   CHECK(vkSignalSemaphore(scene->gpu.device,
                           INFO(VkSemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO,
                                .semaphore = scene->timeline, .value = 1)));
   return NULL;
}

static void
wait_for_worker(struct scene *scene)
{
   pthread_t worker;
   pthread_create(&worker, NULL, simulate_world, scene);
   CHECK(vkWaitSemaphores(
      scene->gpu.device,
      INFO(VkSemaphoreWaitInfo, SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
           .pSemaphores = &scene->timeline, .pValues = &(uint64_t){1}),
      UINT64_MAX));
   pthread_join(worker, NULL);
}

/* What the frame does before its render pass. Frame 0 does a little of it too,
 * so that the driver has compiled and paged in all that it needs.
 */
static void
prepare(struct scene *scene, VkCommandBuffer commands, bool is_planted)
{
   struct gpu *gpu = &scene->gpu;
   if (is(scene, "upload") || is(scene, "readback")) {
      transfer(scene, commands, is_planted ? TRANSFERS : 1);
   } else if (is(scene, "fence") || is(scene, "spin") || is(scene, "counter")) {
      VkCommandBuffer own = gpu_record(gpu, gpu->queues, 0, NULL);
      cmd_dispatch(gpu, own, scene->compute,
                   is_planted ? 200 * scene->weight * scene->weight : 1, 4000);
      submit_and_wait(scene, own);
   } else if (is(scene, "worker") && is_planted) {
      wait_for_worker(scene);
   }
}

static VkCommandBuffer
record_frame(struct scene *scene, int frame)
{
   struct gpu *gpu = &scene->gpu;
   const bool is_planted = frame == PLANTED_FRAME;
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, 0, NULL);
   if (is_planted || frame == 0)
      prepare(scene, commands, is_planted);

   /* The process id keeps the pipeline out of the driver's cache on disk. */
   VkPipeline middle = scene->heavy;
   if (is_planted && is(scene, "compile"))
      middle = gpu_pipeline(
         gpu, (struct pipeline_options){"late", getpid(), .is_long = true});
   struct load load = {0, 0, 0.1f, 0};
   uint32_t vertices = 3;
   if (is_planted && is(scene, "fragment"))
      load = (struct load){0, 400 * scene->weight, 1, 0};
   if (is_planted && is(scene, "vertex")) {
      load = (struct load){1000, 0, 0, 0};
      vertices = 30000 * scene->weight * scene->weight;
   }

   const struct load small = {0, 0, 0.1f, 0};
   cmd_begin_pass(gpu, commands, false, VK_SUBPASS_CONTENTS_INLINE);
   cmd_draw(gpu, commands, scene->light, 3, small);
   cmd_draw(gpu, commands, middle, vertices, load);
   cmd_draw(gpu, commands, scene->light, 3, small);
   vkCmdEndRenderPass(commands);
   return commands;
}

static void
make_buffers(struct scene *scene)
{
   struct gpu *gpu = &scene->gpu;
   const VkBufferUsageFlags source = VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
   const VkBufferUsageFlags sink = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
   const bool uploads = is(scene, "upload");
   scene->host = gpu_buffer(gpu, TRANSFER_B, uploads ? source : sink, true);
   scene->device = gpu_buffer(
      gpu, TRANSFER_B,
      (uploads ? sink : source) | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, false);
}

int
main(int argc, char **argv)
{
   if (argc < 2) {
      fputs("Usage: scenes SCENE [WEIGHT]\n", stderr);
      return 2;
   }
   struct scene scene = {.name = argv[1],
                         .weight = argc > 2 ? strtol(argv[2], NULL, 10) : 1};
   struct gpu *gpu = &scene.gpu;
   gpu_open(gpu, scene.weight > 1 ? 1024 : 256,
            getenv("DISPLAY") ? WITH_WINDOW : 0);
   scene.light = gpu_pipeline(gpu, (struct pipeline_options){"light"});
   scene.heavy = gpu_pipeline(gpu, (struct pipeline_options){"heavy", 1});
   scene.compute = gpu_compute_pipeline(gpu, "physics");
   scene.fence = gpu_fence(gpu);
   scene.timeline = gpu_semaphore(gpu, VK_SEMAPHORE_TYPE_TIMELINE);
   if (is(&scene, "upload") || is(&scene, "readback"))
      make_buffers(&scene);

   for (int frame = 0; frame < FRAMES; frame++) {
      VkCommandBuffer commands = record_frame(&scene, frame);
      if (!gpu->window) {
         gpu_run(gpu, commands);
         continue;
      }
      CHECK(vkEndCommandBuffer(commands));
      window_submit(gpu, commands, scene.fence);
      window_present(gpu, gpu->queues);
      gpu_wait(gpu, scene.fence);
   }
   gpu_close(gpu);
   return 0;
}
