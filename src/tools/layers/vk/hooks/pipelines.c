/* SPDX-License-Identifier: MIT */

/* The hooks that create shaders and pipelines. The time in these calls is
 * reported as `compile`.
 */

#include <inttypes.h>
#include <stdio.h>

#include "capture/thread_id.h"
#include "capture/workers.h"
#include "layers/vk/providers/records.h"
#include "layers/vk/state/chain.h"
#include "layers/vk/state/resources.h"
#include "layers/vk/state/shader_objects.h"
#include "hook.h"

#define MAX_EXECUTABLES 16
#define MAX_STATISTICS  32

/* The sType of VkPipelineCreateFlags2CreateInfo, which older headers lack. */
#define FLAGS_2_STRUCTURE ((VkStructureType)1000470005)

/* One call that makes pipelines. */
struct creation {
   struct device *device;
   const char *call;
   enum table table;
   struct lap lap; /* The time that the call spent in the driver. */
   uint32_t count;

   /* The layer's number (pipeline::number) for the call's first pipeline, to
    * which the whole call's time is attributed. It is 0 until one is added.
    */
   uint32_t first_number;
};

static void
begin_compile(void)
{
   workers_leave_program();
   workers_begin_call();
}

static void
end_compile(const char *call, uint32_t pipeline, const struct lap *lap)
{
   workers_end_call(&(struct timed_call){.name = call,
                                         .activity = SPOOL_IN_COMPILE,
                                         .number = SPOOL_NO_CALL_NUMBER,
                                         .program = pipeline},
                    lap);
   thread_time_leave_profiler();
}

static void
append_statistic(char *line, size_t size_B,
                 const VkPipelineExecutableStatisticKHR *statistic)
{
   const VkPipelineExecutableStatisticValueKHR *value = &statistic->value;
   const double numbers[] = {
      [VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR] = value->b32,
      [VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR] = (double)value->i64,
      [VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR] = (double)value->u64,
      [VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR] = value->f64,
   };
   const size_t length = strlen(line);
   if (statistic->format < sizeof(numbers) / sizeof(numbers[0]))
      snprintf(line + length, size_B - length, "; %.100s: %.15g",
               statistic->name, numbers[statistic->format]);
}

/* Stores the driver's statistics in the pipeline, as one line for each shader:
 * "STAGE; Subgroup Size: N; NAME: VALUE; ...".
 */
static void
read_statistics(struct pipeline *pipeline, VkPipeline handle)
{
   const struct device *device = pipeline->device;
   struct statistics {
      VkPipelineExecutablePropertiesKHR shaders[MAX_EXECUTABLES];
      VkPipelineExecutableStatisticKHR of_shader[MAX_STATISTICS];
      char line[SPOOL_MAX_TEXT_B];
   } *all = calloc(1, sizeof(*all));
   if (!all)
      return;
   for (unsigned i = 0; i < MAX_EXECUTABLES; i++)
      all->shaders[i].sType =
         VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
   for (unsigned i = 0; i < MAX_STATISTICS; i++)
      all->of_shader[i].sType =
         VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;

   const VkPipelineInfoKHR whole = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL,
                                    handle};
   uint32_t shader_count = MAX_EXECUTABLES;
   if (device->next.vkGetPipelineExecutablePropertiesKHR(
          device->handle, &whole, &shader_count, all->shaders) < VK_SUCCESS)
      shader_count = 0;

   for (uint32_t i = 0; i < shader_count; i++) {
      const VkPipelineExecutableInfoKHR shader = {
         VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, handle, i};
      uint32_t count = MAX_STATISTICS;
      if (device->next.vkGetPipelineExecutableStatisticsKHR(
             device->handle, &shader, &count, all->of_shader) < VK_SUCCESS)
         continue;

      snprintf(all->line, sizeof(all->line), "%s; Subgroup Size: %" PRIu32,
               stage_name(all->shaders[i].stages),
               all->shaders[i].subgroupSize);
      for (uint32_t j = 0; j < count; j++)
         append_statistic(all->line, sizeof(all->line), &all->of_shader[j]);
      char **kept = array_push(&pipeline->statistics);
      if (kept && !(*kept = strdup(all->line)))
         pipeline->statistics.count--;
   }
   free(all);
}

/* Registers a new pipeline, which may be NULL, and consumes the caller's
 * reference. If one call creates several pipelines, its whole time is recorded
 * for the first, since the time of each is not known.
 */
static void
add_pipeline(struct creation *creation, struct pipeline *pipeline,
             uint64_t handle, bool has_statistics)
{
   if (!pipeline)
      return;

   const struct spool_session *session = creation->device->session;
   pipeline->call = creation->call;
   pipeline->build = (struct spool_build){
      .program_key = pipeline->key,
      .start_ns = creation->lap.end_ns - creation->lap.ns,
      .ns = creation->first_number ? 0 : creation->lap.ns,
      .program = pipeline->number,
      .thread_id = thread_id(),
      .is_measured = session_wants_frame(session, session->frames_ended),
   };
   if (!creation->first_number)
      creation->first_number = pipeline->number;
   if (has_statistics)
      read_statistics(pipeline, (VkPipeline)handle);

   pipelines_add(pipeline, creation->table, handle);
   if (!session->frames_ended) {
      queues_lock();
      records_add_build(pipeline);
      queues_unlock();
   }
   pipeline_unref(pipeline);
}

/* Counts the time of a Vulkan call that created pipelines as compile time. The
 * profile names a particular pipeline as the cause only if the call created
 * just one.
 */
static void
end_creation(const struct creation *creation)
{
   end_compile(creation->call,
               creation->count == 1 ? creation->first_number : 0,
               &creation->lap);
}

/* Whether the layer may add the flag that requests shader statistics to a
 * pipeline's creation `flags`. It may not if the pipeline is a library or is
 * linked from libraries, because a pipeline and its libraries must agree in
 * some flags. Adding the flag is also useless if the pNext `chain` has a
 * VkPipelineCreateFlags2CreateInfo, which makes the driver ignore `flags`.
 */
static bool
may_ask_for_statistics(const void *chain, VkPipelineCreateFlags flags)
{
   return !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
          !chain_find(chain, FLAGS_2_STRUCTURE) &&
          !chain_find(chain,
                      VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

static struct pipeline *
pipeline_of_compute(struct device *device,
                    const VkComputePipelineCreateInfo *info)
{
   return pipeline_of_stages(device, 1, &info->stage, NULL);
}

/* Defines the hook function for vkCreateGraphicsPipelines() or
 * vkCreateComputePipelines(). It registers every non-null pipeline whatever the
 * result, because a failed call may still have made some.
 */
#define DEFINE_CREATION(function, Kind, describe)                              \
   static VkResult function(                                                   \
      struct device *device, const char *call,                                 \
      PFN_vkCreate##Kind##Pipelines next, VkDevice handle,                     \
      VkPipelineCache cache, uint32_t count,                                   \
      const Vk##Kind##PipelineCreateInfo *infos,                               \
      const VkAllocationCallbacks *allocator, VkPipeline *pipelines)           \
   {                                                                           \
      begin_compile();                                                         \
      Vk##Kind##PipelineCreateInfo *changed =                                  \
         device->has_shader_statistics ? calloc(count, sizeof(*infos)) : NULL; \
      for (uint32_t i = 0; changed && i < count; i++) {                        \
         changed[i] = infos[i];                                                \
         if (may_ask_for_statistics(infos[i].pNext, infos[i].flags))           \
            changed[i].flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR; \
      }                                                                        \
      const VkResult result =                                                  \
         next(handle, cache, count, changed ?: infos, allocator, pipelines);   \
                                                                               \
      struct creation creation = {                                             \
         device, call, TABLE_PIPELINES, thread_time_lap(), count, 0};          \
      for (uint32_t i = 0; i < count; i++) {                                   \
         if (pipelines[i])                                                     \
            add_pipeline(&creation, describe(device, &infos[i]),               \
                         HANDLE_ID(pipelines[i]),                              \
                         changed &&may_ask_for_statistics(infos[i].pNext,      \
                                                          infos[i].flags));    \
      }                                                                        \
      free(changed);                                                           \
      end_creation(&creation);                                                 \
      return result;                                                           \
   }

DEFINE_CREATION(create_graphics, Graphics, pipeline_of_graphics)
DEFINE_CREATION(create_compute, Compute, pipeline_of_compute)
FUNCTION_HOOK(vkCreateGraphicsPipelines, create_graphics)
FUNCTION_HOOK(vkCreateComputePipelines, create_compute)

/* Intercepts a Vulkan function that creates ray tracing pipelines. If it
 * returns VK_OPERATION_DEFERRED_KHR, the pipelines do not exist yet. The layer
 * then never learns of them, and the measurements of their work name no
 * pipeline.
 */
#define RAY_TRACING_HOOK(command, libraries)                                   \
   RESULT_HOOK(                                                                \
      command, begin_compile(),                                                \
      struct creation creation = {owner, call, TABLE_PIPELINES,                \
                                  thread_time_lap(), createInfoCount, 0};      \
      for (uint32_t i = 0;                                                     \
           result != VK_OPERATION_DEFERRED_KHR && i < createInfoCount; i++) {  \
         if (pPipelines[i])                                                    \
            add_pipeline(&creation,                                            \
                         pipeline_of_stages(owner, pCreateInfos[i].stageCount, \
                                            pCreateInfos[i].pStages,           \
                                            libraries),                        \
                         HANDLE_ID(pPipelines[i]), false);                     \
      } end_creation(&creation))

RAY_TRACING_HOOK(vkCreateRayTracingPipelinesKHR, pCreateInfos[i].pLibraryInfo)
RAY_TRACING_HOOK(vkCreateRayTracingPipelinesNV, NULL)

static void
add_shader_objects(struct device *device, const char *call, uint32_t count,
                   const struct shader_object_info *infos,
                   const uint64_t *handles)
{
   struct creation creation = {
      device, call, TABLE_SHADER_OBJECTS, thread_time_lap(), count, 0};
   for (uint32_t i = 0; i < count; i++) {
      if (handles[i])
         add_pipeline(&creation, shader_object_describe(device, &infos[i]),
                      handles[i], false);
   }
   end_creation(&creation);
}

/* clang-format off */
RESULT_HOOK(vkCreateShaderModule, begin_compile(),
            const struct lap lap = thread_time_lap();
            if (result == VK_SUCCESS)
               pipelines_add_module(owner, *pShaderModule, pCreateInfo);
            end_compile(call, 0, &lap))
RESULT_HOOK(vkCreateShadersEXT, begin_compile(),
            add_shader_objects(owner, call, createInfoCount, pCreateInfos, pShaders))
/* clang-format on */

BEFORE_HOOK(vkDestroyShaderModule, resource_remove(owner, TABLE_SHADER_MODULES,
                                                   HANDLE_ID(shaderModule)))
BEFORE_HOOK(vkDestroyPipeline,
            pipelines_remove(owner, TABLE_PIPELINES, HANDLE_ID(pipeline)))
BEFORE_HOOK(vkDestroyShaderEXT,
            pipelines_remove(owner, TABLE_SHADER_OBJECTS, shader))
