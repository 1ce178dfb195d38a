/* SPDX-License-Identifier: MIT */

/*
 * Puts queries into the program's command buffers, and lists each buffer's
 * commands in its struct recording.
 *
 * Vulkan allows no query in some places, which recorder.c points out. Commands
 * in such a place are still listed, but only their combined time is known.
 *
 * All functions that take a struct command_buffer, except recorder_begin(),
 * need its `recording` to be non-NULL.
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
 * ended one, so that the layer adds no query that conflicts with it.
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

/* If the layer could not put timestamps into one of the program's command
 * buffers, it writes them in separate command buffers that it submits before
 * and after that one. These two functions make such an "outer" timestamp.
 * recorder_new_outer() reserves a timestamp query, and returns a struct
 * recording (the layer's list of a command buffer's contents) that holds only
 * that query, or NULL on failure. recorder_write_outer() records the command
 * that writes the timestamp into the layer's command buffer `commands`.
 */
struct recording *recorder_new_outer(struct device *device,
                                     const struct family *family);
void recorder_write_outer(const struct recording *outer,
                          VkCommandBuffer commands);
