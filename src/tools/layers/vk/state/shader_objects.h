/* SPDX-License-Identifier: MIT */

/* VK_EXT_shader_object lets a program bind single shaders in place of a
 * pipeline. The layer describes each shader as a struct pipeline with one
 * stage. At a draw, it combines the bound shaders into one more struct
 * pipeline, so that the rest of the profiler has to know only pipelines.
 */

#pragma once

#include "pipelines.h"

/* The value of VK_OBJECT_TYPE_SHADER_EXT, which older headers lack. */
#define SHADER_OBJECT_TYPE 1000482000

/* The layout of VkShaderCreateInfoEXT, which older headers lack. */
struct shader_object_info {
   VkStructureType type;
   const void *chain;
   VkFlags flags;
   VkShaderStageFlagBits stage;
   VkShaderStageFlags next_stages;
   uint32_t code_type;
   size_t code_B;
   const void *code;
   const char *entry_point;
   uint32_t set_layout_count;
   const VkDescriptorSetLayout *set_layouts;
   uint32_t push_constant_range_count;
   const VkPushConstantRange *push_constant_ranges;
   const VkSpecializationInfo *constants;
};

/* Describes a shader object as a pipeline with one stage. Returns a reference
 * to that, or NULL if memory runs out.
 */
struct pipeline *shader_object_describe(struct device *device,
                                        const struct shader_object_info *info);

#define SHADER_SET_STAGES 8

/* The bound graphics shader objects, indexed by the position of each stage's
 * bit in VkShaderStageFlagBits.
 */
struct shader_set {
   const struct pipeline *stages[SHADER_SET_STAGES];
};

void shader_set_bind(struct shader_set *set, VkShaderStageFlagBits stage,
                     const struct pipeline *shader);

/* Returns a reference to a struct pipeline that describes the shader objects in
 * `set` as if they were one pipeline. Its debug name is that of the last stage
 * that has a name. Returns NULL if the set is empty or memory runs out.
 */
struct pipeline *shader_set_pipeline(struct device *device,
                                     const struct shader_set *set);
