/* SPDX-License-Identifier: MIT */

/* Usage: subject SCENARIO. It ends by printing a checksum of its picture. */

#include "subject.h"

#include <string.h>

#define TARGET_SIZE 128

static const struct scenario {
   const char *name;
   void (*run)(struct gpu *gpu);
   unsigned options;
} scenarios[] = {
   {"kinds", record_every_kind, 0},
   {"secondaries", record_secondaries, 0},
   {"shared-secondaries", record_shared_secondaries, 0},
   {"suspended", record_suspended_pass, 0},
   {"views", record_two_views, 0},
   {"statistics", record_own_statistics, WITH_STATISTICS},
   {"statistics-without-feature", record_own_statistics, 0},
   {"many", record_many_commands, 0},
   {"unknown", record_unknown_command, WITH_UNKNOWN_STRUCTURE},
   {"hazard", record_hazard, 0},
   {"pipelines", record_pipelines, 0},
   {"shader-objects", record_shader_objects, 0},
   {"kept-secondary", record_around_one_secondary, 0},
   {"again", submit_again, 0},
   {"simultaneous", submit_simultaneously, 0},
   {"timeline", submit_before_signal, 0},
   {"queues", submit_to_all_queues, WITH_ALL_QUEUES},
   {"threads", submit_from_threads, 0},
   {"lost", submit_until_lost, 0},
   {"exit", submit_and_exit, 0},
   {"blocked", submit_blocked_and_exit, 0},
   {"leaked-device", submit_and_destroy_instance, 0},
   {"interrupted", submit_until_interrupted, 0},
   {"crash", submit_and_crash, 0},
   {"present", present_plainly, WITH_WINDOW},
   {"swapchains", present_with_new_swapchains, WITH_WINDOW},
   {"present-thread", present_from_thread, WITH_WINDOW},
   {"async-compute", present_from_compute_queue, WITH_WINDOW | WITH_ALL_QUEUES},
};

VkCommandBuffer
subject_record_draw(const struct gpu *gpu, VkCommandBufferUsageFlags usage,
                    VkPipeline pipeline, uint32_t vertices)
{
   VkCommandBuffer commands = gpu_record(gpu, gpu->queues, usage, NULL);
   cmd_begin_pass(gpu, commands, false, INLINE);
   cmd_draw(gpu, commands, pipeline, vertices, LIGHT);
   vkCmdEndRenderPass(commands);
   return commands;
}

int
main(int argc, char **argv)
{
   for (size_t i = 0; i < sizeof(scenarios) / sizeof(scenarios[0]); i++) {
      if (argc != 2 || strcmp(argv[1], scenarios[i].name) != 0)
         continue;
      struct gpu gpu;
      gpu_open(&gpu, TARGET_SIZE, scenarios[i].options);
      scenarios[i].run(&gpu);
      if (!gpu.window)
         gpu_print_picture(&gpu);
      gpu_close(&gpu);
      return 0;
   }
   fputs("Usage: subject SCENARIO\n", stderr);
   return 2;
}
