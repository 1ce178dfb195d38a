/* SPDX-License-Identifier: MIT */

/*
 * Usage: small_draws FRAMES DRAWS FRAMES_IN_FLIGHT [FRAGMENT_LOOPS]
 *
 * Records and submits frames of small draws, and prints the median time of a
 * frame. With FRAGMENT_LOOPS, each frame also has one draw that covers the
 * target. It presents nothing, so profile it with --frame-end flush.
 */

#include "../support/timed_loops.h"
#include "harness.h"

#define WARM_UP_FRAMES 10
#define MAX_IN_FLIGHT  4

static int
compare(const void *left, const void *right)
{
   const double a = *(const double *)left, b = *(const double *)right;
   return (a > b) - (a < b);
}

static void
record(const struct gpu *gpu, VkCommandBuffer commands, VkPipeline pipeline,
       long draw_count, uint32_t loops)
{
   CHECK(vkBeginCommandBuffer(
      commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)));
   cmd_begin_pass(gpu, commands, false, VK_SUBPASS_CONTENTS_INLINE);
   vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
   for (long i = 0; i < draw_count; i++) {
      cmd_load(gpu, commands,
               i == 0 && loops ? (struct load){0, loops, 1, 0}
                               : (struct load){0, 0, 0.01f, 1e-6f * (float)i});
      vkCmdDraw(commands, 3, 1, 0, 0);
   }
   vkCmdEndRenderPass(commands);
   CHECK(vkEndCommandBuffer(commands));
}

int
main(int argc, char **argv)
{
   long numbers[4] = {0};
   for (int i = 1; i < argc && i <= 4; i++)
      numbers[i - 1] = strtol(argv[i], NULL, 10);
   const long frame_count = numbers[0], in_flight = numbers[2];
   if (frame_count < 1 || in_flight < 1 || in_flight > MAX_IN_FLIGHT) {
      fputs("Usage: small_draws FRAMES DRAWS FRAMES_IN_FLIGHT "
            "[FRAGMENT_LOOPS]\n",
            stderr);
      return 2;
   }

   struct gpu gpu;
   gpu_open(&gpu, 1024, 0);
   VkPipeline pipeline = gpu_pipeline(&gpu, (struct pipeline_options){0});
   VkCommandBuffer commands[MAX_IN_FLIGHT];
   VkFence fences[MAX_IN_FLIGHT];
   for (long i = 0; i < in_flight; i++) {
      commands[i] = gpu_record(&gpu, gpu.queues, 0, NULL);
      CHECK(vkEndCommandBuffer(commands[i]));
      fences[i] = gpu_fence(&gpu);
   }

   double *times_us = calloc(WARM_UP_FRAMES + frame_count, sizeof(double));
   double last_us = clock_ms(CLOCK_MONOTONIC) * 1e3;
   for (long frame = 0; frame < WARM_UP_FRAMES + frame_count; frame++) {
      const long slot = frame % in_flight;
      if (frame >= in_flight)
         gpu_wait(&gpu, fences[slot]);
      record(&gpu, commands[slot], pipeline, numbers[1], numbers[3]);
      gpu_submit(gpu.queues, 1, &commands[slot], fences[slot]);
      times_us[frame] = clock_ms(CLOCK_MONOTONIC) * 1e3 - last_us;
      last_us += times_us[frame];
   }

   qsort(times_us + WARM_UP_FRAMES, frame_count, sizeof(double), compare);
   printf("%.2f us a frame on %s\n", times_us[WARM_UP_FRAMES + frame_count / 2],
          gpu.properties.deviceName);
   free(times_us);
   gpu_close(&gpu);
   return 0;
}
