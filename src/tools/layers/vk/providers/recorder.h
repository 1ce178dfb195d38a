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

/* Call recorder_begin() after the driver's vkBeginCommandBuffer(), and
 * recorder_end() before its vkEndCommandBuffer().
 */
void recorder_begin(struct command_buffer *buffer,
                    const VkCommandBufferBeginInfo *info);
void recorder_end(struct command_buffer *buffer);

/* Call these before and after passing on a command that gives the GPU work. In
 * `command`, set `call`, `kind`, and any counts or sizes that the arguments
 * give.
 */
void recorder_before_command(struct command_buffer *buffer,
                             const struct command *command);
void recorder_after_command(struct command_buffer *buffer);

struct pass_start {
   const char *call;
   struct target target;
   VkRenderPass render_pass; /* null with dynamic rendering */

   /* view_mask and flags are used only with dynamic rendering. */
   uint32_t view_mask;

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

/* Call this before a command in which the GPU may wait for the host, so that
 * the wait is not timed as work.
 */
void recorder_before_wait(struct command_buffer *buffer);

/* Call this before the program begins a query of its own, and after it has
 * ended one.
 */
void recorder_note_query(struct command_buffer *buffer, VkQueryPool pool,
                         bool begins);

void recorder_bind(struct command_buffer *buffer, VkPipelineBindPoint point,
                   VkPipeline handle);

/* Notes that a shader object is bound. A handle of 0 leaves the stage without a
 * shader.
 */
void recorder_bind_shader(struct command_buffer *buffer,
                          VkShaderStageFlagBits stage, uint64_t handle);

/* Begins a debug label, or ends the innermost one if `name` is NULL. */
void recorder_label(struct command_buffer *buffer, const char *name);

/* Returns a recording that holds only one timestamp, or NULL. It serves to time
 * one of the program's command buffers from outside: recorder_write_outer()
 * puts the timestamp into a command buffer of the layer's own.
 */
struct recording *recorder_new_outer(struct device *device,
                                     const struct family *family);
void recorder_write_outer(const struct recording *outer,
                          VkCommandBuffer commands);
