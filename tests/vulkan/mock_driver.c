/* SPDX-License-Identifier: MIT */

/*
 * A Vulkan driver that passes its calls on to lavapipe, and pretends to have
 * what lavapipe lacks. Being a driver, it lies below every layer. It takes
 * these words in the variable MOCK_DRIVER:
 *
 *    gpu        It is a discrete GPU.
 *    tiler      It is Arm's.
 *    intel      It is Mesa's driver for Intel, and has shader statistics.
 *    queues     It has two graphics queues, a compute and a transfer queue.
 *    narrow     Its timestamps have 32 bits, and wrap just after the first.
 *    backwards  The second timestamp that the host reads is 0.
 *    stale      A copy of query results needs a barrier before it.
 *    lost       It loses the device at the sixth submit.
 *    vsync      Acquiring an image takes 40 ms.
 *    interrupt  It raises SIGINT in vkGetFenceStatus().
 *
 * It also has a command that no header declares, reports a structure that none
 * declares, and has shader objects that do nothing.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_icd.h>

#define EXPORTED __attribute__((visibility("default")))
#define FAMILIES 3

#define REPLACED(X)                                                            \
   X(vkAcquireNextImageKHR)                                                    \
   X(vkBeginCommandBuffer)                                                     \
   X(vkCmdCopyQueryPoolResults)                                                \
   X(vkCmdPipelineBarrier)                                                     \
   X(vkCreateCommandPool)                                                      \
   X(vkCreateDevice)                                                           \
   X(vkCreateGraphicsPipelines)                                                \
   X(vkCreateQueryPool)                                                        \
   X(vkEnumerateDeviceExtensionProperties)                                     \
   X(vkGetDeviceProcAddr)                                                      \
   X(vkGetDeviceQueue)                                                         \
   X(vkGetFenceStatus)                                                         \
   X(vkGetPhysicalDeviceProperties)                                            \
   X(vkGetPhysicalDeviceProperties2)                                           \
   X(vkGetPhysicalDeviceQueueFamilyProperties)                                 \
   X(vkGetPhysicalDeviceQueueFamilyProperties2)                                \
   X(vkGetPhysicalDeviceSurfaceSupportKHR)                                     \
   X(vkGetQueryPoolResults)                                                    \
   X(vkQueueBeginDebugUtilsLabelEXT)                                           \
   X(vkQueueEndDebugUtilsLabelEXT)                                             \
   X(vkQueuePresentKHR)                                                        \
   X(vkQueueSubmit)                                                            \
   X(vkQueueSubmit2)                                                           \
   X(vkQueueWaitIdle)                                                          \
   X(vkWaitForFences)

#define DECLARE(name) PFN_##name name;
static struct {
   REPLACED(DECLARE)
} real;

static PFN_vkGetInstanceProcAddr real_lookup;
static VkDevice real_device;

/* All the queues that it pretends to have are lavapipe's one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VkQueue real_queue;
static VK_LOADER_DATA queues[FAMILIES][2];
static unsigned submit_count;

static VkQueryPool timestamp_pools[64];
static unsigned timestamp_pool_count;
static _Thread_local bool has_barrier;

static bool
has(const char *word)
{
   const char *words = getenv("MOCK_DRIVER");
   return words && strstr(words, word);
}

static bool
is_lost(void)
{
   return has("lost") && submit_count >= 6;
}

static void
disguise(VkPhysicalDeviceProperties *properties)
{
   if (!has("gpu"))
      return;
   properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
   properties->vendorID = has("tiler") ? 0x13b5 : 0x8086;
   strcpy(properties->deviceName, "mock GPU");
}

static void
mock_vkGetPhysicalDeviceProperties(VkPhysicalDevice physical,
                                   VkPhysicalDeviceProperties *properties)
{
   real.vkGetPhysicalDeviceProperties(physical, properties);
   disguise(properties);
}

static void
mock_vkGetPhysicalDeviceProperties2(VkPhysicalDevice physical,
                                    VkPhysicalDeviceProperties2 *properties)
{
   real.vkGetPhysicalDeviceProperties2(physical, properties);
   disguise(&properties->properties);
   for (VkBaseOutStructure *link = properties->pNext; link;
        link = link->pNext) {
      if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES &&
          has("intel"))
         ((VkPhysicalDeviceDriverProperties *)link)->driverID =
            VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA;
   }
}

static VkQueueFamilyProperties
family_at(uint32_t index)
{
   static const VkQueueFlags flags[FAMILIES] = {
      VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT, VK_QUEUE_COMPUTE_BIT, 0};
   return (VkQueueFamilyProperties){flags[index] | VK_QUEUE_TRANSFER_BIT,
                                    has("queues") && !index ? 2 : 1,
                                    has("narrow") ? 32 : 64,
                                    {1, 1, 1}};
}

static uint32_t
count_families(const void *families, uint32_t room)
{
   const uint32_t count = has("queues") ? FAMILIES : 1;
   return families && room < count ? room : count;
}

static void
mock_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical,
                                              uint32_t *count,
                                              VkQueueFamilyProperties *families)
{
   *count = count_families(families, *count);
   for (uint32_t i = 0; families && i < *count; i++)
      families[i] = family_at(i);
}

static void
mock_vkGetPhysicalDeviceQueueFamilyProperties2(
   VkPhysicalDevice physical, uint32_t *count,
   VkQueueFamilyProperties2 *families)
{
   *count = count_families(families, *count);
   for (uint32_t i = 0; families && i < *count; i++)
      families[i].queueFamilyProperties = family_at(i);
}

static VkResult
mock_vkGetPhysicalDeviceSurfaceSupportKHR(VkPhysicalDevice physical,
                                          uint32_t family, VkSurfaceKHR surface,
                                          VkBool32 *supports)
{
   return real.vkGetPhysicalDeviceSurfaceSupportKHR(physical, 0, surface,
                                                    supports);
}

/* The extension that it adds takes the place of one that no test uses. */
static VkResult
mock_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physical,
                                          const char *layer, uint32_t *count,
                                          VkExtensionProperties *all)
{
   const VkResult result =
      real.vkEnumerateDeviceExtensionProperties(physical, layer, count, all);
   for (uint32_t i = 0; all && i < *count; i++) {
      char *name = all[i].extensionName;
      if (has("intel") &&
          strcmp(name, "VK_EXT_pipeline_creation_feedback") == 0)
         snprintf(name, VK_MAX_EXTENSION_NAME_SIZE,
                  "VK_KHR_pipeline_executable_properties");
   }
   return result;
}

static VkResult
mock_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                    const VkAllocationCallbacks *allocator, VkDevice *device)
{
   const char *names[256];
   VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
   VkDeviceCreateInfo changed = *info;
   queue.queueCount = changed.queueCreateInfoCount = 1;
   changed.pQueueCreateInfos = &queue;
   changed.ppEnabledExtensionNames = names;
   changed.enabledExtensionCount = 0;
   for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
      if (!strstr(info->ppEnabledExtensionNames[i], "pipeline_executable"))
         names[changed.enabledExtensionCount++] =
            info->ppEnabledExtensionNames[i];
   }

   const VkBaseInStructure *first = info->pNext;
   if (
      first &&
      first->sType ==
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR)
      changed.pNext = first->pNext;
   for (const VkBaseInStructure *link = first; link; link = link->pNext) {
      if (link->sType == 1999999000)
         puts("the driver got the unknown structure");
   }

   const VkResult result =
      real.vkCreateDevice(physical, &changed, allocator, device);
   real_device = *device;
   return result;
}

static VkResult
mock_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                         const VkAllocationCallbacks *allocator,
                         VkCommandPool *pool)
{
   VkCommandPoolCreateInfo changed = *info;
   changed.queueFamilyIndex = 0;
   return real.vkCreateCommandPool(device, &changed, allocator, pool);
}

static void
mock_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index,
                      VkQueue *queue)
{
   real.vkGetDeviceQueue(device, 0, 0, &real_queue);
   *queue = (VkQueue)&queues[family][index];
   if (!queues[family][index].loaderMagic)
      set_loader_magic_value(*queue);
}

#define ON_REAL_QUEUE(submits, name, ...)                                      \
   pthread_mutex_lock(&lock);                                                  \
   submit_count += (submits);                                                  \
   const VkResult result =                                                     \
      is_lost() ? VK_ERROR_DEVICE_LOST : real.name(real_queue, ##__VA_ARGS__); \
   pthread_mutex_unlock(&lock);                                                \
   return result

static VkResult
mock_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches,
                   VkFence fence)
{
   ON_REAL_QUEUE(1, vkQueueSubmit, count, batches, fence);
}

static VkResult
mock_vkQueueSubmit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches,
                    VkFence fence)
{
   ON_REAL_QUEUE(1, vkQueueSubmit2, count, batches, fence);
}

static VkResult
mock_vkQueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
   ON_REAL_QUEUE(0, vkQueuePresentKHR, info);
}

static VkResult
mock_vkQueueWaitIdle(VkQueue queue)
{
   ON_REAL_QUEUE(0, vkQueueWaitIdle);
}

static void
mock_vkQueueBeginDebugUtilsLabelEXT(VkQueue queue,
                                    const VkDebugUtilsLabelEXT *label)
{
}

static void
mock_vkQueueEndDebugUtilsLabelEXT(VkQueue queue)
{
}

static VkResult
mock_vkGetFenceStatus(VkDevice device, VkFence fence)
{
   if (has("interrupt"))
      raise(SIGINT);
   return is_lost() ? VK_ERROR_DEVICE_LOST
                    : real.vkGetFenceStatus(device, fence);
}

static VkResult
mock_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences,
                     VkBool32 all, uint64_t limit_ns)
{
   return is_lost()
             ? VK_ERROR_DEVICE_LOST
             : real.vkWaitForFences(device, count, fences, all, limit_ns);
}

static VkResult
mock_vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain,
                           uint64_t limit_ns, VkSemaphore semaphore,
                           VkFence fence, uint32_t *index)
{
   if (has("vsync"))
      usleep(40000);
   return real.vkAcquireNextImageKHR(device, swapchain, limit_ns, semaphore,
                                     fence, index);
}

static VkResult
mock_vkCreateQueryPool(VkDevice device, const VkQueryPoolCreateInfo *info,
                       const VkAllocationCallbacks *allocator,
                       VkQueryPool *pool)
{
   const VkResult result =
      real.vkCreateQueryPool(device, info, allocator, pool);
   if (info->queryType == VK_QUERY_TYPE_TIMESTAMP)
      timestamp_pools[timestamp_pool_count++ % 64] = *pool;
   return result;
}

static VkResult
mock_vkGetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                           uint32_t count, size_t size_B, void *data,
                           VkDeviceSize stride_B, VkQueryResultFlags flags)
{
   static uint64_t first_ticks, read_count;
   const VkResult result = real.vkGetQueryPoolResults(
      device, pool, first, count, size_B, data, stride_B, flags);
   bool has_timestamps = false;
   for (unsigned i = 0; i < 64; i++)
      has_timestamps |= timestamp_pools[i] == pool;

   for (uint32_t i = 0; has_timestamps && i < count; i++) {
      uint64_t *ticks = (uint64_t *)((char *)data + i * stride_B);
      first_ticks = read_count++ ? first_ticks : *ticks;
      if (has("narrow"))
         *ticks = (uint32_t)(*ticks - first_ticks - 1);
      if (has("backwards") && read_count == 2)
         *ticks = 0;
   }
   return result;
}

static VkResult
mock_vkBeginCommandBuffer(VkCommandBuffer commands,
                          const VkCommandBufferBeginInfo *info)
{
   has_barrier = false;
   return real.vkBeginCommandBuffer(commands, info);
}

static void
mock_vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                          VkPipelineStageFlags to, VkDependencyFlags flags,
                          uint32_t count, const VkMemoryBarrier *barriers,
                          uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers,
                          uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
   has_barrier |= from == VK_PIPELINE_STAGE_ALL_COMMANDS_BIT && count;
   real.vkCmdPipelineBarrier(commands, from, to, flags, count, barriers,
                             buffer_count, buffers, image_count, images);
}

static void
mock_vkCmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool,
                               uint32_t first, uint32_t count, VkBuffer buffer,
                               VkDeviceSize offset_B, VkDeviceSize stride_B,
                               VkQueryResultFlags flags)
{
   real.vkCmdCopyQueryPoolResults(commands, pool, first, count, buffer,
                                  offset_B, stride_B, flags);
   if (has("stale") && !has_barrier)
      ((PFN_vkCmdFillBuffer)real.vkGetDeviceProcAddr(
         real_device, "vkCmdFillBuffer"))(commands, buffer, offset_B,
                                          sizeof(uint64_t), 0);
}

static VkResult
mock_vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache,
                               uint32_t count,
                               const VkGraphicsPipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator,
                               VkPipeline *pipelines)
{
   if (infos->flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR)
      fputs("the driver was asked for statistics\n", stderr);
   return real.vkCreateGraphicsPipelines(device, cache, count, infos, allocator,
                                         pipelines);
}

static VkResult
list_executables(VkDevice device, const VkPipelineInfoKHR *pipeline,
                 uint32_t *count, VkPipelineExecutablePropertiesKHR *all)
{
   *count = 1;
   if (all) {
      all->stages = VK_SHADER_STAGE_FRAGMENT_BIT;
      all->subgroupSize = 16;
   }
   return VK_SUCCESS;
}

static VkResult
list_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *shader,
                uint32_t *count, VkPipelineExecutableStatisticKHR *all)
{
   static const char *const names[] = {"Instruction Count", "Spill Count",
                                       "Fill Count"};
   *count = 3;
   for (uint32_t i = 0; all && i < *count; i++) {
      snprintf(all[i].name, sizeof(all[i].name), "%s", names[i]);
      all[i].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
      all[i].value.u64 = i ? i + 1 : 123;
   }
   return VK_SUCCESS;
}

static void
run_unknown_command(VkCommandBuffer commands, int number)
{
   printf("the driver got the unknown command with %d\n", number);
}

static VkResult
create_shaders(VkDevice device, uint32_t count, const void *infos,
               const VkAllocationCallbacks *allocator, uint64_t *shaders)
{
   static uint64_t shader_count;
   for (uint32_t i = 0; i < count; i++)
      shaders[i] = ++shader_count;
   return VK_SUCCESS;
}

static VkResult
ignore_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info)
{
   return VK_SUCCESS;
}

static void
bind_shaders(VkCommandBuffer commands, uint32_t count,
             const VkShaderStageFlagBits *stages, const uint64_t *shaders)
{
}

/* The loader may ask under the name of an alias. */
static bool
is_named(const char *asked, const char *name)
{
   const size_t length = strlen(name);
   return strncmp(asked, name, length) == 0 &&
          (!asked[length] || strcmp(asked + length, "KHR") == 0);
}

static PFN_vkVoidFunction mock_vkGetDeviceProcAddr(VkDevice device,
                                                   const char *name);

static PFN_vkVoidFunction
replace(const char *name, PFN_vkVoidFunction found)
{
#define REPLACE(function)                                                      \
   if (found && is_named(name, #function)) {                                   \
      real.function = (PFN_##function)found;                                   \
      return (PFN_vkVoidFunction)mock_##function;                              \
   }
   REPLACED(REPLACE)
   if (is_named(name, "vkGetPipelineExecutableProperties"))
      return (PFN_vkVoidFunction)list_executables;
   if (is_named(name, "vkGetPipelineExecutableStatistics"))
      return (PFN_vkVoidFunction)list_statistics;
   if (is_named(name, "vkCreateShadersEXT"))
      return (PFN_vkVoidFunction)create_shaders;
   if (is_named(name, "vkCmdBindShadersEXT"))
      return (PFN_vkVoidFunction)bind_shaders;
   if (is_named(name, "vkSetDebugUtilsObjectNameEXT"))
      return (PFN_vkVoidFunction)ignore_name;
   if (is_named(name, "vkCmdUnknownMOCK"))
      return (PFN_vkVoidFunction)run_unknown_command;
   return found;
}

static PFN_vkVoidFunction
mock_vkGetDeviceProcAddr(VkDevice device, const char *name)
{
   return replace(name, real.vkGetDeviceProcAddr(device, name));
}

EXPORTED VkResult
vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version)
{
   void *lavapipe = dlopen("libvulkan_lvp.so", RTLD_NOW);
   if (!lavapipe)
      return VK_ERROR_INCOMPATIBLE_DRIVER;

   /* From version 7 the loader would find lavapipe's other entry points. */
   *version = *version < 5 ? *version : 5;
   real_lookup = dlsym(lavapipe, "vk_icdGetInstanceProcAddr");
   return ((PFN_vk_icdNegotiateLoaderICDInterfaceVersion)dlsym(
      lavapipe, "vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}

EXPORTED PFN_vkVoidFunction
vk_icdGetInstanceProcAddr(VkInstance instance, const char *name)
{
   if (strcmp(name, "vk_icdNegotiateLoaderICDInterfaceVersion") == 0)
      return (PFN_vkVoidFunction)vk_icdNegotiateLoaderICDInterfaceVersion;
   return real_lookup && !strstr(name, "vk_icd")
             ? replace(name, real_lookup(instance, name))
             : NULL;
}
