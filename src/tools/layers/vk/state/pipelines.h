/* SPDX-License-Identifier: MIT */

/* The layer's descriptions of pipelines. Each lives for as long as recorded
 * commands refer to it, because the program may destroy the VkPipeline before
 * the measurements of those commands are written.
 */

#pragma once

#include "capture/text.h"
#include "device.h"

/* The state that turns a draw's vertices into primitives. */
struct assembly {
   VkPrimitiveTopology topology;
   bool restarts;
};

/* The value of a struct assembly whose primitive topology is unknown, so that
 * the layer cannot compute a draw's primitive count from its arguments. It is
 * written as a patch list, because the count cannot be computed for patches
 * either.
 */
#define UNKNOWN_ASSEMBLY                                                       \
   ((struct assembly){VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, true})

struct pipeline {
   _Atomic uint32_t references;
   struct device *device;
   uint32_t number; /* Pipelines are numbered from 1 within the process. */
   uint64_t key;    /* a hash of its SPIR-V and specialization constants */
   ARRAY_OF(struct stage {
      VkShaderStageFlagBits stage;

      /* A hash of the stage's SPIR-V, or 0 if the program did not give the
       * code.
       */
      uint64_t code_key;
   })
   stages;
   uint32_t local_size[3];

   /* True if this struct does not describe a VkPipeline, but a combination of
    * shader objects (VkShaderEXT) that were bound together.
    */
   bool is_shader_set;

   struct assembly assembly;
   bool has_dynamic_topology;
   bool has_dynamic_restart;

   /* True until the pipeline's first draw or dispatch has been measured. That
    * command is timed alone and reported as a compile, because a software
    * renderer does most of its compiling at a pipeline's first use. This is set
    * only on a software renderer, and only for a pipeline created after the
    * first frame.
    */
   _Atomic bool awaits_compile;

   /* The name of the Vulkan function that created the pipeline. */
   const char *call;
   struct spool_build build;

   /* For each shader, a line of text with the compiler's statistics from
    * VK_KHR_pipeline_executable_properties.
    */
   ARRAY_OF(char *) statistics;

   /* queues_lock() guards `label`, the pipeline's debug name, and
    * `is_in_spool`, which says that its description has been written for the
    * profiler.
    */
   struct text *label;
   bool is_in_spool;
};

void pipelines_add_module(struct device *device, VkShaderModule module,
                          const VkShaderModuleCreateInfo *info);

/* These two functions create the layer's description of a new pipeline. They
 * return it with one reference, or NULL if memory runs out.
 */
struct pipeline *pipeline_of_graphics(struct device *device,
                                      const VkGraphicsPipelineCreateInfo *info);
struct pipeline *
pipeline_of_stages(struct device *device, uint32_t count,
                   const VkPipelineShaderStageCreateInfo *stages,
                   const VkPipelineLibraryCreateInfoKHR *libraries);

/* Adds the shader stages of a pipeline library to `pipeline`, and includes them
 * in its hash.
 */
void pipeline_link(struct pipeline *pipeline, const struct pipeline *library);

/* Takes a reference to the pipeline, and enters it under the key `id` in the
 * device's hash map `table`, where pipelines_find() looks it up. With
 * TABLE_PIPELINES and TABLE_SHADER_OBJECTS, the id is the Vulkan handle. With
 * TABLE_SHADER_SETS, it is pipeline::key, the hash of the shaders.
 */
void pipelines_add(struct pipeline *pipeline, enum table table, uint64_t id);
void pipelines_remove(struct device *device, enum table table, uint64_t id);
void pipelines_clear(struct device *device);

/* Looks up `id` in the device's hash map `table`, and returns a new reference
 * to that pipeline, or NULL. With TABLE_PIPELINE_NUMBERS, the id is
 * pipeline::number, and recently destroyed pipelines are found too.
 */
struct pipeline *pipelines_find(struct device *device, enum table table,
                                uint64_t id);

/* `pipeline` may be NULL. */
void pipeline_unref(struct pipeline *pipeline);

/* Returns a name such as "vertex" for the lowest bit that is set in `stages`.
 */
const char *stage_name(VkShaderStageFlags stages);
