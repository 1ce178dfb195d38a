/* SPDX-License-Identifier: MIT */

/* The scenarios of subject.c. Each gets an open device. */

#pragma once

#include "harness.h"

#define SIMULTANEOUS VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
#define INLINE       VK_SUBPASS_CONTENTS_INLINE

/* A draw that covers the target, cheaply or at a cost that dwarfs all others.
 */
#define LIGHT ((struct load){0, 0, 1, 0.1f})
#define HEAVY ((struct load){0, 1500, 1, 0.1f})

/* subject_recording.c: what one command buffer can hold. */
void record_every_kind(struct gpu *gpu);
void record_secondaries(struct gpu *gpu);
void record_shared_secondaries(struct gpu *gpu);
void record_suspended_pass(struct gpu *gpu);
void record_two_views(struct gpu *gpu);
void record_own_statistics(struct gpu *gpu);
void record_many_commands(struct gpu *gpu);
void record_unknown_command(struct gpu *gpu);
void record_hazard(struct gpu *gpu);
void record_pipelines(struct gpu *gpu);
void record_shader_objects(struct gpu *gpu);
void record_around_one_secondary(struct gpu *gpu);

/* subject_submitting.c: how command buffers can be submitted. */
void submit_again(struct gpu *gpu);
void submit_simultaneously(struct gpu *gpu);
void submit_before_signal(struct gpu *gpu);
void submit_to_all_queues(struct gpu *gpu);
void submit_from_threads(struct gpu *gpu);
void submit_until_lost(struct gpu *gpu);
void submit_and_exit(struct gpu *gpu);
void submit_blocked_and_exit(struct gpu *gpu);
void submit_and_destroy_instance(struct gpu *gpu);
void submit_until_interrupted(struct gpu *gpu);
void submit_and_crash(struct gpu *gpu);

/* subject_presenting.c: each presents eight frames. */
void present_plainly(struct gpu *gpu);
void present_with_new_swapchains(struct gpu *gpu);
void present_from_thread(struct gpu *gpu);
void present_from_compute_queue(struct gpu *gpu);

/* A command buffer, not yet ended, with a pass of one light draw. */
VkCommandBuffer subject_record_draw(const struct gpu *gpu,
                                    VkCommandBufferUsageFlags usage,
                                    VkPipeline pipeline, uint32_t vertices);
