/* SPDX-License-Identifier: MIT */

#include "shader_objects.h"

#include "capture/clock.h"
#include "capture/hash.h"
#include "capture/thread_id.h"

/* The value of VK_SHADER_CODE_TYPE_SPIRV_EXT, which older headers lack. */
#define SPIRV_CODE 1

struct pipeline *
shader_object_describe(struct device *device,
                       const struct shader_object_info *info)
{
   const bool is_spirv = info->code_type == SPIRV_CODE;
   const VkShaderModuleCreateInfo module = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = info->code_B,
      .pCode = info->code,
   };
   const VkPipelineShaderStageCreateInfo stage = {
      .pNext = is_spirv ? &module : NULL,
      .stage = info->stage,
      .pName = is_spirv ? info->entry_point : "",
      .pSpecializationInfo = is_spirv ? info->constants : NULL,
   };
   struct pipeline *shader = pipeline_of_stages(device, 1, &stage, NULL);
   if (shader && !is_spirv)
      shader->key = hash_bytes(shader->key, info->code, info->code_B);
   return shader;
}

void
shader_set_bind(struct shader_set *set, VkShaderStageFlagBits stage,
                const struct pipeline *shader)
{
   if (stage && __builtin_ctz(stage) < SHADER_SET_STAGES)
      set->stages[__builtin_ctz(stage)] = shader;
}

static struct pipeline *
link_stages(struct device *device, const struct shader_set *set)
{
   struct pipeline *linked = pipeline_of_stages(device, 0, NULL, NULL);
   if (!linked)
      return NULL;

   linked->is_shader_set = true;
   linked->awaits_compile = false;
   queues_lock();
   for (unsigned i = 0; i < SHADER_SET_STAGES; i++) {
      const struct pipeline *shader = set->stages[i];
      if (!shader)
         continue;
      pipeline_link(linked, shader);
      linked->awaits_compile |= shader->awaits_compile;
      if (shader->label)
         text_replace(&linked->label, text_new(text_chars(shader->label)));
   }
   queues_unlock();

   linked->call = "vkCmdBindShadersEXT";
   linked->build = (struct spool_build){.program_key = linked->key,
                                        .start_ns = now_ns(),
                                        .program = linked->number,
                                        .thread_id = thread_id()};
   pipelines_add(linked, TABLE_SHADER_SETS, linked->key);
   return linked;
}

struct pipeline *
shader_set_pipeline(struct device *device, const struct shader_set *set)
{
   uint64_t key = 0;
   for (unsigned i = 0; i < SHADER_SET_STAGES; i++)
      key += set->stages[i] ? set->stages[i]->key : 0;
   if (!key)
      return NULL;
   struct pipeline *known = pipelines_find(device, TABLE_SHADER_SETS, key);
   return known ? known : link_stages(device, set);
}
