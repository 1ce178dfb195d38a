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

/* A list of patches stands for an unknown topology, because in both cases the
 * arguments of a draw do not give the number of primitives.
 */
#define UNKNOWN_ASSEMBLY                                                       \
   ((struct assembly){VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, true})

struct pipeline {
   _Atomic uint32_t references;
   struct device *device;
   uint32_t number; /* from 1, within the process */
   uint64_t key;    /* a hash of its SPIR-V and specialization constants */
   ARRAY_OF(struct stage {
      VkShaderStageFlagBits stage;
      uint64_t code_key; /* shader::key, or 0 if the code was not given */
   })
   stages;
   uint32_t local_size[3];
   bool is_shader_set; /* the layer has linked it from shader objects */

   struct assembly assembly;
   bool has_dynamic_topology;
   bool has_dynamic_restart;

   /* A software renderer does most of the compiling when a pipeline first runs.
    * This is set until then, for a pipeline that was made after the start-up.
    */
   _Atomic bool awaits_compile;

   /* The call that made it. */
   const char *call;
   struct spool_build build;
   ARRAY_OF(char *) statistics; /* a line from the driver for each shader */

   /* The queues' lock guards these two. */
   struct text *label;
   bool is_in_spool;
};

void pipelines_add_module(struct device *device, VkShaderModule module,
                          const VkShaderModuleCreateInfo *info);

/* Each describes a new pipeline, and returns a reference to it or NULL. */
struct pipeline *pipeline_of_graphics(struct device *device,
                                      const VkGraphicsPipelineCreateInfo *info);
struct pipeline *
pipeline_of_stages(struct device *device, uint32_t count,
                   const VkPipelineShaderStageCreateInfo *stages,
                   const VkPipelineLibraryCreateInfoKHR *libraries);

/* Adds a library's stages and key to a pipeline. */
void pipeline_link(struct pipeline *pipeline, const struct pipeline *library);

/* `table` is TABLE_PIPELINES, or one of those for shader objects. It takes a
 * reference of its own.
 */
void pipelines_add(struct pipeline *pipeline, enum table table, uint64_t id);
void pipelines_remove(struct device *device, enum table table, uint64_t id);
void pipelines_clear(struct device *device);

/* Returns a new reference, or NULL. TABLE_PIPELINE_NUMBERS also has the
 * pipelines that were destroyed a short while ago.
 */
struct pipeline *pipelines_find(struct device *device, enum table table,
                                uint64_t id);

/* Takes NULL too. */
void pipeline_unref(struct pipeline *pipeline);

/* Such as "vertex". Of several stages, it names the first. */
const char *stage_name(VkShaderStageFlags stages);
