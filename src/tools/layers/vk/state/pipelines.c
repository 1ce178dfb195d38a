/* SPDX-License-Identifier: MIT */

#include "pipelines.h"

#include "capture/hash.h"
#include "chain.h"
#include "shaders.h"

void
pipelines_add_module(struct device *device, VkShaderModule module,
                     const VkShaderModuleCreateInfo *info)
{
   const struct shader shader = shader_save(info);
   pthread_rwlock_wrlock(&device->objects_lock);
   struct shader *entry = id_map_get(&device->tables[TABLE_SHADER_MODULES],
                                     HANDLE_ID(module), sizeof(*entry));
   if (entry)
      *entry = shader;
   pthread_rwlock_unlock(&device->objects_lock);
}

static struct shader
shader_of(struct device *device, const VkPipelineShaderStageCreateInfo *stage)
{
   const VkShaderModuleCreateInfo *code =
      chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
   if (!stage->module && code)
      return shader_save(code);

   pthread_rwlock_rdlock(&device->objects_lock);
   const struct shader *known = id_map_find(
      &device->tables[TABLE_SHADER_MODULES], HANDLE_ID(stage->module));
   const struct shader shader = known ? *known : (struct shader){0};
   pthread_rwlock_unlock(&device->objects_lock);
   return shader;
}

/* Hashes a shader stage. The hash includes the entry point and the
 * specialization constants, because they change the code that the SPIR-V
 * compiles to.
 */
static uint64_t
hash_stage(const VkPipelineShaderStageCreateInfo *stage, uint64_t code_key)
{
   const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *cached = chain_find(
      stage->pNext,
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
   if (!code_key && cached)
      code_key = hash_bytes(0, cached->pIdentifier, cached->identifierSize);
   const uint64_t hash =
      hash_bytes(code_key + stage->stage, stage->pName, strlen(stage->pName));

   /* The constants' hashes are added up, so that their order does not matter.
    */
   const VkSpecializationInfo *constants = stage->pSpecializationInfo;
   uint64_t sum = hash;
   for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
      const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
      sum += hash_bytes(hash + entry->constantID,
                        (const char *)constants->pData + entry->offset,
                        entry->size);
   }
   return sum;
}

static void
add_stage(struct pipeline *pipeline, struct stage stage)
{
   struct stage *added = array_push(&pipeline->stages);
   if (added)
      *added = stage;
}

void
pipeline_link(struct pipeline *pipeline, const struct pipeline *library)
{
   pipeline->key += library->key;
   ARRAY_FOR_EACH(stage, &library->stages)
      add_stage(pipeline, *stage);
   if (library->assembly.topology != UNKNOWN_ASSEMBLY.topology)
      pipeline->assembly = library->assembly;
   pipeline->has_dynamic_topology |= library->has_dynamic_topology;
   pipeline->has_dynamic_restart |= library->has_dynamic_restart;
}

struct pipeline *
pipeline_of_stages(struct device *device, uint32_t count,
                   const VkPipelineShaderStageCreateInfo *stages,
                   const VkPipelineLibraryCreateInfoKHR *libraries)
{
   static _Atomic uint32_t pipeline_count;
   struct pipeline *pipeline = calloc(1, sizeof(*pipeline));
   if (!pipeline)
      return NULL;

   pipeline->references = 1;
   pipeline->device = device;
   pipeline->number = ++pipeline_count;
   pipeline->assembly = UNKNOWN_ASSEMBLY;
   pipeline->awaits_compile =
      device->is_software && device->session->frames_ended;

   /* The pipeline's hash (`key`) is the sum of its stages' hashes, so that it
    * is the same whether the pipeline was made whole or linked from libraries.
    */
   for (uint32_t i = 0; i < count; i++) {
      const struct shader shader = shader_of(device, &stages[i]);
      pipeline->key += hash_stage(&stages[i], shader.key);
      add_stage(pipeline, (struct stage){stages[i].stage, shader.key});
      if (stages[i].stage == VK_SHADER_STAGE_COMPUTE_BIT)
         shader_local_size(&shader, stages[i].pSpecializationInfo,
                           pipeline->local_size);
   }
   for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
      struct pipeline *library = pipelines_find(
         device, TABLE_PIPELINES, HANDLE_ID(libraries->pLibraries[i]));
      if (library)
         pipeline_link(pipeline, library);
      pipeline_unref(library);
   }
   return pipeline;
}

static void
read_assembly(struct pipeline *pipeline,
              const VkGraphicsPipelineCreateInfo *info)
{
   /* With a mesh shader, Vulkan ignores pInputAssemblyState, so that pointer
    * may be invalid.
    */
   ARRAY_FOR_EACH(stage, &pipeline->stages) {
      if (stage->stage == VK_SHADER_STAGE_MESH_BIT_EXT)
         return;
   }

   const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
   for (uint32_t i = 0; dynamic && i < dynamic->dynamicStateCount; i++) {
      const VkDynamicState state = dynamic->pDynamicStates[i];
      pipeline->has_dynamic_topology |=
         state == VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY;
      pipeline->has_dynamic_restart |=
         state == VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE;
   }
   if (!(pipeline->has_dynamic_topology && pipeline->has_dynamic_restart) &&
       info->pInputAssemblyState)
      pipeline->assembly =
         (struct assembly){info->pInputAssemblyState->topology,
                           info->pInputAssemblyState->primitiveRestartEnable};
}

struct pipeline *
pipeline_of_graphics(struct device *device,
                     const VkGraphicsPipelineCreateInfo *info)
{
   const VkPipelineLibraryCreateInfoKHR *libraries = chain_find(
      info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
   const VkGraphicsPipelineLibraryCreateInfoEXT *subset = chain_find(
      info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);

   /* A graphics pipeline can be built in parts, as libraries. Find out which
    * parts this call builds, because pointers in `info` that belong to the
    * other parts may be invalid.
    */
   const bool is_whole = !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                         !(libraries && libraries->libraryCount);
   const VkFlags parts = subset ? subset->flags : is_whole ? ~0u : 0;
   const bool has_shaders =
      parts & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);

   struct pipeline *pipeline = pipeline_of_stages(
      device, has_shaders ? info->stageCount : 0, info->pStages, libraries);
   if (pipeline &&
       parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT)
      read_assembly(pipeline, info);
   return pipeline;
}

void
pipeline_unref(struct pipeline *pipeline)
{
   if (!pipeline || --pipeline->references)
      return;
   ARRAY_FOR_EACH(line, &pipeline->statistics)
      free(*line);
   free(pipeline->statistics.items);
   free(pipeline->stages.items);
   text_replace(&pipeline->label, NULL);
   free(pipeline);
}

/* The pipeline goes into two hash maps: TABLE_PIPELINE_NUMBERS, by its number,
 * and `table`, by `id`. Only the entry by number owns a reference.
 */
void
pipelines_add(struct pipeline *pipeline, enum table table, uint64_t id)
{
   struct device *device = pipeline->device;
   pthread_rwlock_wrlock(&device->objects_lock);
   struct pipeline **by_number =
      id_map_get(&device->tables[TABLE_PIPELINE_NUMBERS], pipeline->number,
                 sizeof(void *));
   if (by_number) {
      *by_number = pipeline;
      pipeline->references++;
      struct pipeline **by_handle =
         id_map_get(&device->tables[table], id, sizeof(void *));
      if (by_handle)
         *by_handle = pipeline;
   }
   pthread_rwlock_unlock(&device->objects_lock);
}

void
pipelines_remove(struct device *device, enum table table, uint64_t id)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct pipeline **entry = id_map_find(&device->tables[table], id);
   if (entry) {
      struct pipeline **kept =
         &device->kept_pipelines[device->destroyed_pipeline_count++ %
                                 KEPT_PIPELINES];
      if (*kept)
         id_map_remove(&device->tables[TABLE_PIPELINE_NUMBERS],
                       (*kept)->number);
      pipeline_unref(*kept);
      *kept = *entry;
      id_map_remove(&device->tables[table], id);
   }
   pthread_rwlock_unlock(&device->objects_lock);
}

void
pipelines_clear(struct device *device)
{
   const struct id_map *all = &device->tables[TABLE_PIPELINE_NUMBERS];
   for (struct pipeline **entry = NULL; (entry = id_map_next(all, entry));)
      pipeline_unref(*entry);
}

struct pipeline *
pipelines_find(struct device *device, enum table table, uint64_t id)
{
   pthread_rwlock_rdlock(&device->objects_lock);
   struct pipeline **entry = id_map_find(&device->tables[table], id);
   struct pipeline *pipeline = entry ? *entry : NULL;
   if (pipeline)
      pipeline->references++;
   pthread_rwlock_unlock(&device->objects_lock);
   return pipeline;
}

const char *
stage_name(VkShaderStageFlags stages)
{
   /* In the order of the bits of VkShaderStageFlagBits. */
   static const char *const names[] = {
      "vertex",
      "tessellation control",
      "tessellation evaluation",
      "geometry",
      "fragment",
      "compute",
      "task",
      "mesh",
      "ray generation",
      "any hit",
      "closest hit",
      "miss",
      "intersection",
      "callable",
   };
   for (unsigned bit = 0; bit < sizeof(names) / sizeof(names[0]); bit++) {
      if (stages & 1u << bit)
         return names[bit];
   }
   return "unknown";
}
