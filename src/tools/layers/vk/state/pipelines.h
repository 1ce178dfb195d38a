/* SPDX-License-Identifier: MIT */

/* Pipelines. A pipeline lives for as long as a recording refers to it, because
 * its rows are written after the program may have destroyed it.
 */

#pragma once

#include "capture/text.h"
#include "device.h"

/* The state that turns a draw's vertices into primitives. */
struct assembly {
   VkPrimitiveTopology topology;
   bool restarts;
};

/* Stands for an unknown topology. It uses a list of patches, because for those
 * too a draw's arguments do not give the number of primitives.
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

   /* True if this is no VkPipeline, but stands for shader objects that were
    * bound together.
    */
   bool is_shader_set;

   struct assembly assembly;
   bool has_dynamic_topology;
   bool has_dynamic_restart;

   /* A software renderer does most of the compiling when a pipeline first runs.
    * This is set until then, for a pipeline that was made after the first
    * frame.
    */
   _Atomic bool awaits_compile;

   /* The name of the Vulkan function that created the pipeline. */
   const char *call;
   struct spool_build build;

   /* One line of the driver's statistics for each shader. */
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

/* Enters the pipeline in one of its device's tables under `id`, and takes a
 * reference to it. `table` is TABLE_PIPELINES, TABLE_SHADER_OBJECTS or
 * TABLE_SHADER_SETS.
 */
void pipelines_add(struct pipeline *pipeline, enum table table, uint64_t id);
void pipelines_remove(struct device *device, enum table table, uint64_t id);
void pipelines_clear(struct device *device);

/* Returns a new reference to the pipeline with that id, or NULL. With
 * TABLE_PIPELINE_NUMBERS, it also finds pipelines that were destroyed a short
 * while ago.
 */
struct pipeline *pipelines_find(struct device *device, enum table table,
                                uint64_t id);

/* `pipeline` may be NULL. */
void pipeline_unref(struct pipeline *pipeline);

/* Returns a name such as "vertex" for the lowest bit that is set in `stages`.
 */
const char *stage_name(VkShaderStageFlags stages);
