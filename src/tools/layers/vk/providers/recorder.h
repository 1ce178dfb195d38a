/* SPDX-License-Identifier: MIT */

/*
 * Puts queries into the program's command buffers, and writes their recordings.
 *
 * Vulkan allows no query in some places, and recorder.c gives the rule at each.
 * A command in such a place is still listed, and shares the time between the
 * nearest timestamps with its neighbours.
 *
 * All functions but the first need a command buffer that has a recording.
 */

#pragma once

#include "layers/vk/state/command_buffers.h"
#include "layers/vk/state/resources.h"

/* After vkBeginCommandBuffer(), and before vkEndCommandBuffer(). */
void recorder_begin(struct command_buffer *buffer,
                    const VkCommandBufferBeginInfo *info);
void recorder_end(struct command_buffer *buffer);

/* Around a command that gives the GPU work. The caller has set its call, its
 * kind, and what its arguments give.
 */
void recorder_before_command(struct command_buffer *buffer,
                             const struct command *command);
void recorder_after_command(struct command_buffer *buffer);

struct pass_start {
   const char *call;
   struct target target;
   VkRenderPass render_pass; /* null with dynamic rendering */
   uint32_t view_mask;       /* these two are for dynamic rendering */
   VkRenderingFlags flags;
};

void recorder_before_pass(struct command_buffer *buffer,
                          const struct pass_start *start);
void recorder_before_next_subpass(struct command_buffer *buffer);
void recorder_before_pass_end(struct command_buffer *buffer);
void recorder_after_pass_end(struct command_buffer *buffer);

void recorder_before_execute(struct command_buffer *buffer, uint32_t count,
                             const VkCommandBuffer *secondaries);
void recorder_after_execute(struct command_buffer *buffer);

/* Before a command in which the GPU may wait for the host. */
void recorder_before_wait(struct command_buffer *buffer);

/* Before the program begins a query of its own, and after it has ended it. */
void recorder_note_query(struct command_buffer *buffer, VkQueryPool pool,
                         bool begins);

void recorder_bind(struct command_buffer *buffer, VkPipelineBindPoint point,
                   VkPipeline handle);

/* For a shader object. A handle of 0 leaves the stage without a shader. */
void recorder_bind_shader(struct command_buffer *buffer,
                          VkShaderStageFlagBits stage, uint64_t handle);

/* With NULL it ends the innermost label. */
void recorder_label(struct command_buffer *buffer, const char *name);

/* A recording with nothing but one timestamp, for a command buffer of the
 * layer's own; or NULL. recorder_write_outer() then records that timestamp.
 */
struct recording *recorder_new_outer(struct device *device,
                                     const struct family *family);
void recorder_write_outer(const struct recording *outer,
                          VkCommandBuffer commands);
