/* SPDX-License-Identifier: MIT */

/* VK_EXT_shader_object lets a program bind single shaders in place of a
 * pipeline. The layer describes each as a pipeline with one stage. For a draw
 * it links the bound ones into another, so that rows and totals need no second
 * kind of code.
 */

#pragma once

#include "pipelines.h"

/* VK_OBJECT_TYPE_SHADER_EXT and VkShaderCreateInfoEXT, which older headers
 * lack. */
#define SHADER_OBJECT_TYPE 1000482000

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

/* Returns a reference, or NULL. */
struct pipeline *shader_object_describe(struct device *device,
                                        const struct shader_object_info *info);

/* The bound graphics shaders, by the number of each stage's bit. */
#define SHADER_SET_STAGES 8

struct shader_set {
   const struct pipeline *stages[SHADER_SET_STAGES];
};

void shader_set_bind(struct shader_set *set, VkShaderStageFlagBits stage,
                     const struct pipeline *shader);

/* Returns a reference to the pipeline that stands for these shaders, or NULL.
 * It has the name of the last stage that has one.
 */
struct pipeline *shader_set_pipeline(struct device *device,
                                     const struct shader_set *set);
