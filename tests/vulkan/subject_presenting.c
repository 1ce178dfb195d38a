/* SPDX-License-Identifier: MIT */

/* In each scenario here, frame N draws 3 (N + 1) vertices. */

#include <pthread.h>

#include "subject.h"

#define FRAMES           8
#define FRAMES_IN_FLIGHT 2

struct player {
   struct gpu *gpu;
   VkPipeline pipeline;
   VkFence fences[FRAMES_IN_FLIGHT];
};

static struct player
start(struct gpu *gpu)
{
   return (struct player){gpu,
                          gpu_pipeline(gpu, (struct pipeline_options){"scene"}),
                          {gpu_fence(gpu), gpu_fence(gpu)}};
}

static void
draw(const struct player *player, uint32_t frame)
{
   VkFence fence = player->fences[frame % FRAMES_IN_FLIGHT];
   if (frame >= FRAMES_IN_FLIGHT)
      gpu_wait(player->gpu, fence);
   VkCommandBuffer commands =
      subject_record_draw(player->gpu, 0, player->pipeline, 3 * frame + 3);
   CHECK(vkEndCommandBuffer(commands));
   window_submit(player->gpu, commands, fence);
}

void
present_plainly(struct gpu *gpu)
{
   const struct player player = start(gpu);
   for (uint32_t frame = 0; frame < FRAMES; frame++) {
      draw(&player, frame);
      window_present(gpu, gpu->queues);
   }
}

void
present_with_new_swapchains(struct gpu *gpu)
{
   const struct player player = start(gpu);
   for (uint32_t frame = 0; frame < FRAMES; frame++) {
      if (frame % 2)
         window_remake_swapchain(gpu, frame % 4 == 1);
      draw(&player, frame);
      window_present(gpu, gpu->queues);
   }
}

static void *
present(void *data)
{
   struct gpu *gpu = data;
   window_present(gpu, gpu->queues);
   return NULL;
}

/* A thread that has made no other Vulkan call presents each frame. */
void
present_from_thread(struct gpu *gpu)
{
   const struct player player = start(gpu);
   for (uint32_t frame = 0; frame < FRAMES; frame++) {
      draw(&player, frame);
      pthread_t thread;
      pthread_create(&thread, NULL, present, gpu);
      pthread_join(thread, NULL);
   }
}

/* A queue that cannot draw dispatches in each frame, and presents all but the
 * first two and the last.
 */
void
present_from_compute_queue(struct gpu *gpu)
{
   const struct queue *compute = gpu->queues;
   while (compute->flags & VK_QUEUE_GRAPHICS_BIT ||
          !(compute->flags & VK_QUEUE_COMPUTE_BIT))
      compute++;

   const struct player player = start(gpu);
   VkPipeline pipeline = gpu_compute_pipeline(gpu, "post");
   for (uint32_t frame = 0; frame < FRAMES; frame++) {
      draw(&player, frame);
      VkCommandBuffer commands = gpu_record(gpu, compute, 0, NULL);
      cmd_dispatch(gpu, commands, pipeline, 1, 0);
      CHECK(vkEndCommandBuffer(commands));
      gpu_submit(compute, 1, &commands, VK_NULL_HANDLE);
      window_present(gpu,
                     frame < 2 || frame == FRAMES - 1 ? gpu->queues : compute);
   }
}
